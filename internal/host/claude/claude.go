// Package claude is the adapter for Claude Code. With the packages below it, it holds all that daybook
// knows of that host, and translates it to and from the terms of package host.
//
// This package is the part that daybook-hook links, so it imports little and compiles no regular
// expression.
package claude

import (
	"os"

	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
)

// The variables that Claude Code sets for the processes that it starts.
const (
	markerVariable   = "CLAUDECODE"
	sessionVariable  = "CLAUDE_CODE_SESSION_ID"
	launchVariable   = "CLAUDE_PROJECT_DIR"
	pluginVariable   = "CLAUDE_PLUGIN_ROOT"
	processVariable  = "CLAUDE_PID"
	entryVariable    = "CLAUDE_CODE_ENTRYPOINT"
	attendedVariable = "CLAUDE_CODE_SESSION_ATTENDED"
)

// actorName is what the journal calls Claude Code's main agent.
const actorName = "claude"

// Host is Claude Code, as a host.Dialect.
type Host struct{}

// Profile returns the fixed facts about Claude Code.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name: "Claude Code", Agent: "Claude", MaxContext: 10_000, ToolPrefix: hookapi.ToolPrefix,
		LaunchVariable: launchVariable, IdentityVariables: []string{markerVariable, sessionVariable},
	}
}

// Identity returns the agent that started this process, if Claude Code did.
func Identity() host.Identity {
	if os.Getenv(markerVariable) == "" {
		return host.Identity{}
	}
	return host.Identity{Name: actorName, Session: SessionID()}
}

// LaunchDir returns the directory in which the session that started this process began, or "".
func LaunchDir() string { return os.Getenv(launchVariable) }
