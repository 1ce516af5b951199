package hookapi

import "strings"

// The decisions of a PreToolUse hook. Without one, the user's own permission settings decide.
const (
	Allow = "allow"
	Deny  = "deny"
)

// ToolPrefix is what Claude Code puts before the names of the plugin's MCP tools.
const ToolPrefix = "mcp__plugin_daybook_memory__"

// MemoryTool reports whether name is one of the plugin's MCP tools.
func MemoryTool(name string) bool {
	switch tool, ours := strings.CutPrefix(name, ToolPrefix); tool {
	case "search", "get", "save", "update", "retire", "restore", "history":
		return ours
	}
	return false
}

// StampKey is the argument in which the hook hands a Stamp to the MCP server.
const StampKey = "_caller"

// A Stamp says who is calling an MCP tool. The server cannot know that by itself: it outlives /clear,
// and subagents share it.
type Stamp struct {
	Session string `json:"session"`
	Agent   string `json:"agent,omitempty"`
	// ToolUse ties the stamp to one call. The model does not choose it, and so cannot make a stamp up.
	ToolUse string `json:"tool_use"`
}
