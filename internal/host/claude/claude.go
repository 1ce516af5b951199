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

// Program is the name of the client on the PATH. The journal calls its main agent the same.
const Program = "claude"

// Host is Claude Code, as a host.Dialect.
type Host struct{}

// Profile returns the fixed facts about Claude Code.
func (Host) Profile() host.Profile {
	return host.Profile{
		Program: Program, Name: "Claude Code", Agent: "Claude", MaxContext: 10_000, LaunchVariable: launchVariable,
		ToolPrefix: hookapi.ToolPrefix, MCPClient: "claude-code", CallKey: "claudecode/toolUseId",
	}
}

// Marks returns the variables that Claude Code sets in its agent's shell.
func Marks() host.Marks {
	return host.Marks{Name: Program, Flags: []string{markerVariable}, Sessions: []string{sessionVariable}}
}

// LaunchDir returns the directory in which the session that started this process began, or "".
func LaunchDir() string { return os.Getenv(launchVariable) }
