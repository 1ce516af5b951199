// Package gemini is the adapter for Gemini CLI. This package is the part that daybook-hook links, so it imports
// little and compiles no regular expression.
package gemini

import "daybook/internal/host"

// ID is what events, triggers and actors call Gemini CLI.
const ID = "gemini"

// Marks returns the variables that Gemini CLI sets in its agent's shell.
func Marks() host.Marks {
	return host.Marks{
		Name: ID, Host: ID,
		Flags: []string{"GEMINI_CLI"}, Sessions: []string{"GEMINI_SESSION_ID"},
	}
}
