package hookapi

import "strings"

// The decisions of a PreToolUse hook. Without one, the user's own permission settings decide.
const (
	Allow = "allow"
	Deny  = "deny"
)

// ToolPrefix is what Claude Code puts before the names of the plugin's MCP tools.
const ToolPrefix = "mcp__plugin_daybook_memory__"

// MemoryTool reports whether name is one of the plugin's MCP tools that need no permission. That is all
// but configure, since a setting can turn recall off or make a limit retire memories.
func MemoryTool(name string) bool {
	switch tool, ours := strings.CutPrefix(name, ToolPrefix); tool {
	case "search", "list", "get", "save", "update", "retire", "restore", "history",
		"archive", "unarchive", "status", "audit", "gc", "settings", "supersede", "confirm", "keep_both", "review":
		return ours
	}
	return false
}
