// Package guard decides which of an agent's tool calls daybook stops, and which it lets through without
// asking the user. It needs no service and links little, so that daybook-hook can decide by itself.
//
// The only permission that it ever grants is for daybook's own MCP tools.
package guard

import (
	"cmp"
	"encoding/json"
	"fmt"

	"daybook/internal/api/hookapi"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

// Target returns the file that a file tool is about to change, or "" for any other event.
func Target(in *hookapi.Input) string {
	if in.Event != hookapi.PreToolUse {
		return ""
	}
	switch in.Tool {
	case "Write", "Edit", "MultiEdit":
		return Abs(in.Cwd, in.ToolInput.File)
	case "NotebookEdit":
		return Abs(in.Cwd, cmp.Or(in.ToolInput.Notebook, in.ToolInput.File))
	}
	return ""
}

// Decide returns the verdict on a file tool or on one of daybook's MCP tools, or nil if there is none.
// event is the JSON that in was read from.
func Decide(p project.Project, in *hookapi.Input, event []byte) *hookapi.Specific {
	if in.Event == hookapi.PreToolUse && hookapi.MemoryTool(in.Tool) {
		return &hookapi.Specific{Event: in.Event, Decision: hookapi.Allow, UpdatedInput: stamped(in, event)}
	}
	if path := Target(in); path != "" {
		return Locate(p, path).Deny(path)
	}
	return nil
}

// stamped returns the call's arguments with the caller's stamp, in place of any that the model wrote.
func stamped(in *hookapi.Input, event []byte) json.RawMessage {
	var call struct {
		Arguments map[string]json.RawMessage `json:"tool_input"`
	}
	if json.Unmarshal(event, &call) != nil || call.Arguments == nil {
		return nil // the server will say what is wrong with them
	}
	// Strings and JSON that was just decoded always encode.
	call.Arguments[hookapi.StampKey], _ = json.Marshal(hookapi.Stamp{Session: in.Session, Agent: in.AgentType, ToolUse: in.ToolUse})
	arguments, _ := json.Marshal(call.Arguments)
	return arguments
}

// Deny returns the refusal of a write to path, which is in a. It is nil for Elsewhere.
func (a Area) Deny(path string) *hookapi.Specific {
	const instead = "To change a memory, use the save, update, retire and restore tools of daybook's MCP server, " +
		"such as " + hookapi.ToolPrefix + "update, or the daybook commands of the same names."
	var why string
	switch a {
	case Elsewhere:
		return nil
	case Views:
		why = "is written by daybook from its journal. " + instead + " Reading it and editing memory-config.json are fine."
	case Journal:
		why = "belongs to daybook's journal or its backups, which only daybook writes. " + instead
	case Settings:
		why = `holds the user's own daybook settings. Ask them to run "daybook config set --user" in a terminal of their own.`
	}
	return Refusal(fmt.Sprintf("%s %s", plain.Clip(plain.Line(path), 300), why))
}

// Refusal denies a tool call. The model gets the reason as the tool's error.
func Refusal(reason string) *hookapi.Specific {
	return &hookapi.Specific{Event: hookapi.PreToolUse, Decision: hookapi.Deny, DecisionReason: reason}
}
