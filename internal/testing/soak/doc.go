// Package soak is a test: many clients use the real binaries while the service is killed again and
// again, and what they saw must be explained by one order of operations on one store. A second test
// does the same to three devices and their team's servers, and the devices must end up alike.
//
// "make test" runs a short version, and "make soak" the whole.
package soak
