package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"daybook/events"
)

// addTools offers the tools. A new one needs permission unless host.MemoryTools names it. None that
// changes a memory is destructive, since the journal keeps every revision.
func (s *server) addTools() {
	tool := func(name string, readOnly bool, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: readOnly, DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false),
		}}
	}
	addTool(s, tool("search", true, "Find project memories by what they say, best match first."), search)
	addTool(s, tool("list", true, "List project memories, latest first. With since and until it answers what was done or decided then."), list)
	addTool(s, tool("get", true, "Read one memory in full, with its revision. Its exact title can stand for the id."), get)
	addTool(s, tool("history", true, "List who changed a memory, when and why."), history)
	addTool(s, tool("save", false, "Remember something about this project for later sessions. "+
		"Give a title and content, or just one sentence as text. "+
		"Give cues too: they are how it is found again. A repeat makes no second memory."), save)
	addTool(s, tool("update", false, "Change some fields of a memory. The rest stay as they are. "+
		"If what it says changes, give new cues."), update)
	addTool(s, tool("retire", false, "Stop recalling a memory that no longer holds. It can be restored."), move(events.MemoryRetired))
	addTool(s, tool("supersede", false, "Retire a memory in favour of another that reverses or replaces it. "+
		"The old one's words then lead to the new one. restore takes that back."), supersede)
	addTool(s, tool("confirm", false, "Say that a memory still holds, once you have checked it. "+
		"That clears its stale mark, and drops its related files that are gone."), confirm)
	addTool(s, tool("keep_both", false, "Say that two memories which review lists as a pair both hold."), keepBoth)
	addTool(s, tool("review", true, "List the memories that may no longer hold: contradicted, stale, alike, expired or unconfirmed."), review)
	addTool(s, tool("restore", false, "Bring back a retired memory."), move(events.MemoryRestored))
	addTool(s, tool("archive", false, "Stop recalling a memory, but keep its file for good."), move(events.MemoryArchived))
	addTool(s, tool("unarchive", false, "Bring back an archived memory."), move(events.MemoryUnarchived))
	addTool(s, tool("status", true, "Show how the project's memory is doing."), report)
	addTool(s, tool("audit", true, "List the latest events of the whole journal: who did what, when and why."), auditTrail)
	addTool(s, tool("gc", false, "Clean long-retired memories out of the files. They can still be restored."), gc)
	addTool(s, tool("settings", true, "List the memory's settings with their values."), settings)
	setting := tool("configure", false, "Change one of the project's settings, when the user asks for that.")
	setting.Annotations.DestructiveHint = new(true) // Some hosts ask the user only about such a tool.
	addTool(s, setting, configure)
}
