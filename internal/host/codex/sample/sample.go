// Package sample spells events and transcripts as Codex CLI does, for tests and benchmarks.
package sample

import (
	"cmp"
	"encoding/json"
	"fmt"

	"daybook/internal/host"
	"daybook/internal/host/codex"
)

type payload struct {
	Session     string            `json:"session_id"`
	Transcript  string            `json:"transcript_path"`
	Cwd         string            `json:"cwd"`
	Event       host.Kind         `json:"hook_event_name"`
	Source      string            `json:"source,omitempty"`
	Prompt      string            `json:"prompt,omitempty"`
	AgentID     string            `json:"agent_id,omitempty"`
	AgentType   string            `json:"agent_type,omitempty"`
	Tool        string            `json:"tool_name,omitempty"`
	Arguments   map[string]string `json:"tool_input,omitempty"`
	Call        string            `json:"tool_use_id,omitempty"`
	LastMessage string            `json:"last_assistant_message,omitempty"`
}

// Payload returns the input of the hook for an event, and the value of --event, which is always empty. The input
// is nil for an event that no payload describes by itself.
func Payload(e host.Event) (input []byte, event string) {
	if e.Kind == host.ToolFailure || e.Kind == host.TurnFailure || e.Tool.Kind == host.ReadFile {
		return nil, ""
	}
	p := payload{
		Session: e.Session, Transcript: e.Transcript, Cwd: e.Cwd, Event: e.Kind, Prompt: e.Prompt,
		AgentID: e.Subagent.ID, AgentType: e.Subagent.Type, Call: e.Tool.Call, LastMessage: e.LastMessage,
	}
	if e.Kind == host.SessionStart {
		p.Source = cmp.Or(map[host.Start]string{host.Resumed: "resume", host.Cleared: "clear", host.Compacted: "compact"}[e.Start], "startup")
	}
	p.Tool, p.Arguments = call(e.Tool)
	input, _ = json.Marshal(p) // Texts always encode.
	return input, ""
}

func call(t host.Tool) (name string, arguments map[string]string) {
	switch t.Kind {
	case host.Shell:
		return codex.ShellTool, map[string]string{"command": t.Command}
	case host.WriteFile:
		return codex.PatchTool, map[string]string{"command": "*** Begin Patch\n*** Add File: " + t.File + "\n+text\n*** End Patch"}
	case host.LaunchSubagent:
		return codex.SpawnTool, map[string]string{"task_name": t.Task, "agent_type": t.SubagentType}
	case host.MemoryTool:
		return codex.ToolPrefix + t.Name, map[string]string{"id": "some-memory"}
	}
	return t.Name, nil
}

// Transcript returns a session in which the person said one thing, a hook injected another, and the model answered.
func Transcript(session, cwd, said, injected, answer string) string {
	quote := func(text string) []byte {
		data, _ := json.Marshal(text) // Texts always encode.
		return data
	}
	return fmt.Sprintf(`{"type":"session_meta","payload":{"id":%s,"cwd":%s,"source":"cli","model_provider":"openai"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":%[3]s}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":%[3]s}]}}}
{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"type":"input_text","text":%[4]s}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":%[5]s}]}}}
`, quote(session), quote(cwd), quote(said), quote(injected), quote(answer))
}
