// Package acceptance holds the tests of what daybook promises under stress: crowds of processes,
// killed and frozen services, hostile files and oversized input. Everyday use is told as stories in
// cmd/daybook/testdata/script.
package acceptance
