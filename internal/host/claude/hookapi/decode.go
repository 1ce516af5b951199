package hookapi

import (
	"io"

	"daybook/internal/host"
)

// bodyKeys hold the text of files in the arguments and results of Claude Code's file tools.
var bodyKeys = []string{"content", "old_string", "new_string", "new_source", "originalFile", "oldString", "newString"}

// Decode reads one event as host.ReadPayload does, and returns it with its JSON.
func Decode(r io.Reader) (in Input, event []byte, err error) {
	event, err = host.ReadPayload(r, &in, bodyKeys)
	return in, event, err
}
