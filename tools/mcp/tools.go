package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"daybook/events"
)

// addTools offers the tools that hookapi.MemoryTool names. None is destructive, since the journal keeps
// every revision.
func (s *server) addTools() {
	tool := func(name string, readOnly bool, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: readOnly, DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false),
		}}
	}
	addTool(s, tool("search", true, "Find project memories by what they say, best match first."), search)
	addTool(s, tool("get", true, "Read one memory in full, with its revision. Its exact title can stand for the id."), get)
	addTool(s, tool("history", true, "List who changed a memory, when and why."), history)
	addTool(s, tool("save", false, "Remember something about this project for later sessions. "+
		"Give a title and content, or just one sentence as text. "+
		"Give cues too: they are how it is found again. A repeat makes no second memory."), save)
	addTool(s, tool("update", false, "Change some fields of a memory. The rest stay as they are. "+
		"If what it says changes, give new cues."), update)
	addTool(s, tool("retire", false, "Stop recalling a memory that no longer holds. It can be restored."), move(events.MemoryRetired))
	addTool(s, tool("restore", false, "Bring back a retired memory."), move(events.MemoryRestored))
}
