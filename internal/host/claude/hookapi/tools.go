package hookapi

import (
	"strings"

	"daybook/internal/host"
)

// The decisions of a PreToolUse hook. Without one, the user's own permission settings decide.
const (
	Allow = "allow"
	Deny  = "deny"
)

// ToolPrefix is what Claude Code puts before the names of the plugin's MCP tools.
const ToolPrefix = "mcp__plugin_daybook_memory__"

// MemoryTool reports whether name is one of the plugin's MCP tools that need no permission.
func MemoryTool(name string) bool {
	tool, ours := strings.CutPrefix(name, ToolPrefix)
	return ours && host.NeedsNoPermission(tool)
}
