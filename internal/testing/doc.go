// Package testing has no code. The folders below it hold what tests share (a sandbox, a mock of the model's
// API, a team's server) and the tests that cross every layer. Neither binary imports them.
package testing
