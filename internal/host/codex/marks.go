// Package codex is the adapter for Codex CLI. This package is the part that daybook-hook links, so it imports
// little and compiles no regular expression.
package codex

import "daybook/internal/host"

// ID is what events, triggers and actors call Codex CLI.
const ID = "codex"

// Marks returns the variables that Codex CLI sets in its agent's shell.
func Marks() host.Marks {
	return host.Marks{
		Name: ID, Host: ID,
		Flags: []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID"}, Sessions: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
	}
}
