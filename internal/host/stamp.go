package host

// StampKey is the argument in which the hook hands a Stamp to the MCP server.
const StampKey = "_caller"

// A Stamp says who is calling an MCP tool. The server cannot know that by itself: it can outlive a
// session, and subagents share it.
type Stamp struct {
	Session string `json:"session"`
	Agent   string `json:"agent,omitempty"`
	Cwd     string `json:"cwd,omitempty"` // if the session has left the folder in which it started
	// ToolUse ties the stamp to one call. The model does not choose it, and so cannot make a stamp up.
	ToolUse string `json:"tool_use"`
}
