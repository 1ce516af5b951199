package transcripts

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/transcript"
)

// input is the arguments of a tool's call, by name.
type input map[string]json.RawMessage

// use returns the entry of a tool's call.
func (b block) use() transcript.Entry {
	e := transcript.Entry{Kind: transcript.ToolUse, Tool: b.Name, Call: b.ID}
	switch claude.ToolKind(b.Name) {
	case host.WriteFile:
		e.File = cmp.Or(b.Input.text("file_path"), b.Input.text("notebook_path"))
	case host.Shell:
		e.Command = b.Input.text("command")
	default:
		e.Input = b.Input.short()
	}
	return e
}

// text returns an argument that is a string, or "".
func (in input) text(name string) (value string) {
	_ = json.Unmarshal(in[name], &value) // any other leaves it empty
	return value
}

// short returns the arguments as name=value. It leaves out lists, objects and long texts whole, since a secret
// is not recognised once it has been cut.
func (in input) short() string {
	const longest = 300
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(in)) {
		if raw := in[name]; len(raw) <= longest && raw[0] != '[' && raw[0] != '{' {
			pairs = append(pairs, name+"="+cmp.Or(in.text(name), string(raw)))
		}
	}
	return strings.Join(pairs, " ")
}
