// Package copilot is the adapter for Copilot CLI. This package is the part that daybook-hook links, so it imports
// little and compiles no regular expression.
package copilot

import "daybook/internal/host"

// ID is what events, triggers and actors call Copilot CLI.
const ID = "copilot"

// Marks returns the variables that Copilot CLI sets in its agent's shell.
func Marks() host.Marks {
	return host.Marks{
		Name: ID, Host: ID,
		Flags: []string{"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"}, Sessions: []string{"COPILOT_AGENT_SESSION_ID"},
	}
}
