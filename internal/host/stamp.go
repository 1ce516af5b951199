package host

import (
	"encoding/json"
)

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

// Stamped returns the arguments of e's call with the caller's stamp, in place of any that the model wrote. It
// returns nil for arguments that are no object, and the server then says what is wrong with them.
func Stamped(arguments json.RawMessage, e *Event) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(arguments, &members) != nil || members == nil {
		return nil
	}
	stamp := Stamp{Session: e.Session, Agent: e.Subagent.Type, ToolUse: e.Tool.Call}
	if e.Cwd != e.Launch {
		stamp.Cwd = e.Cwd
	}
	// Strings and JSON that was just decoded always encode.
	members[StampKey], _ = json.Marshal(stamp)
	stamped, _ := json.Marshal(members)
	return stamped
}
