// Package cli has no code. The folders below it hold what only the command line needs: tables and progress
// bars for a terminal, and shell completion.
package cli
