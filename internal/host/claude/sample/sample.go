// Package sample spells events as Claude Code does, for tests and benchmarks.
package sample

import (
	"cmp"
	"encoding/json"

	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
)

// Payload returns the input of the hook for an event, and the value of --event, which is always empty. The input
// is nil for an event that the plugin has no hook for.
func Payload(e host.Event) (input []byte, event string) {
	if e.Kind == host.Permission {
		return nil, ""
	}
	tools := map[host.ToolKind]string{
		host.Shell: "Bash", host.ReadFile: "Read", host.WriteFile: "Write", host.MemoryTool: hookapi.ToolPrefix + e.Tool.Name,
	}
	input, _ = json.Marshal(hookapi.Input{ // Texts always encode.
		Event: string(e.Kind), Session: e.Session, Cwd: e.Cwd, Transcript: e.Transcript, Prompt: e.Prompt, LastMessage: e.LastMessage,
		Source: map[host.Start]string{host.Resumed: "resume", host.Cleared: "clear", host.Compacted: "compact"}[e.Start],
		Tool:   cmp.Or(tools[e.Tool.Kind], e.Tool.Name), Error: e.Tool.Error,
		ToolInput: hookapi.ToolInput{File: e.Tool.File, Command: e.Tool.Command},
	})
	return input, ""
}
