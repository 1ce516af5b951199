package claude

import (
	"os"
	"strings"
)

// SessionID returns the id of the session that started this process, or "".
func SessionID() string { return os.Getenv(sessionVariable) }

// ActorName returns what the journal calls an MCP client. Claude Code gets the name that its shell
// commands have.
func ActorName(client string) string { return strings.Replace(client, "claude-code", actorName, 1) }

// ToolCallKey is the member of an MCP request's _meta that holds the id of the call, as hooks get it.
const ToolCallKey = "claudecode/toolUseId"
