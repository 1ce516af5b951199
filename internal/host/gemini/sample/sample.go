// Package sample spells events and transcripts as Gemini CLI does, for tests and benchmarks.
package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
)

type payload struct {
	Session     string            `json:"session_id"`
	Transcript  string            `json:"transcript_path"`
	Cwd         string            `json:"cwd"`
	Event       string            `json:"hook_event_name"`
	Source      string            `json:"source,omitempty"`
	Trigger     string            `json:"trigger,omitempty"`
	Prompt      string            `json:"prompt,omitempty"`
	Tool        string            `json:"tool_name,omitempty"`
	Arguments   map[string]string `json:"tool_input,omitempty"`
	Result      map[string]string `json:"tool_response,omitempty"`
	LastMessage string            `json:"prompt_response,omitempty"`
}

var events = map[host.Kind]string{
	host.SessionStart: gemini.SessionStart, host.Prompt: gemini.BeforeAgent, host.BeforeTool: gemini.BeforeTool,
	host.AfterTool: gemini.AfterTool, host.ToolFailure: gemini.AfterTool, host.TurnEnd: gemini.AfterAgent,
	host.Compaction: gemini.PreCompress, host.SessionEnd: gemini.SessionEnd,
}

// Payload returns the input of the hook for an event, and the value of --event, which is always empty. The input
// is nil for an event that the client does not report.
func Payload(e host.Event) (input []byte, event string) {
	if events[e.Kind] == "" || e.Start == host.Compacted || e.Tool.Kind == host.LaunchSubagent {
		return nil, ""
	}
	p := payload{Session: e.Session, Transcript: e.Transcript, Cwd: e.Cwd, Event: events[e.Kind], Prompt: e.Prompt, LastMessage: e.LastMessage}
	p.Tool, p.Arguments = call(e.Tool)
	switch e.Kind {
	case host.SessionStart:
		p.Source = cmp.Or(map[host.Start]string{host.Resumed: "resume", host.Cleared: "clear"}[e.Start], "startup")
	case host.Compaction:
		p.Trigger = "manual"
	case host.ToolFailure:
		p.Result = map[string]string{"llmContent": "<untrusted_context>\nOutput: " + e.Tool.Error + "\nExit Code: 1\n</untrusted_context>"}
	}
	input, _ = json.Marshal(p) // Texts always encode.
	return input, ""
}

func call(t host.Tool) (name string, arguments map[string]string) {
	switch t.Kind {
	case host.Shell:
		return gemini.ShellTool, map[string]string{"command": t.Command}
	case host.ReadFile:
		return gemini.ReadTool, map[string]string{"file_path": t.File}
	case host.WriteFile:
		return gemini.WriteTool, map[string]string{"file_path": t.File, "content": "text\n"}
	case host.MemoryTool:
		return gemini.ToolPrefix + t.Name, map[string]string{"id": "some-memory"}
	}
	return t.Name, nil
}

// Transcript returns a session in which the person said one thing, a hook injected another, and the model answered.
func Transcript(session, said, injected, answer string) string {
	quote := func(text string) []byte {
		data, _ := json.Marshal(text) // Texts always encode.
		return data
	}
	injected = "<hook_context>" + strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(injected) + "</hook_context>"
	return fmt.Sprintf(`{"sessionId":%s,"projectHash":"ff74b388","kind":"main"}
{"id":"briefing","type":"user","content":[{"text":%[3]s}]}
{"id":"prompt","type":"user","content":[{"text":%[2]s},{"text":%[3]s}]}
{"id":"answer","type":"gemini","content":%[4]s}
{"$set":{"lastUpdated":"2026-12-26T08:44:29.472Z"}}
`, quote(session), quote(said), quote(injected), quote(answer))
}
