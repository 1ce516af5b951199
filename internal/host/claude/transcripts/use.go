package transcripts

import (
	"cmp"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/transcript"
)

// use returns the entry of a tool's call.
func (b block) use() transcript.Entry {
	e := transcript.Entry{Kind: transcript.ToolUse, Tool: b.Name, Call: b.ID}
	switch claude.ToolKind(b.Name) {
	case host.WriteFile:
		e.File = cmp.Or(b.Input.Text("file_path"), b.Input.Text("notebook_path"))
	case host.Shell:
		e.Command = b.Input.Text("command")
	default:
		e.Input = b.Input.Short()
	}
	return e
}
