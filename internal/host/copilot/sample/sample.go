// Package sample spells events and transcripts as Copilot CLI does, for tests and benchmarks.
package sample

import (
	"cmp"
	"encoding/json"
	"fmt"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
)

type payload struct {
	Event       host.Kind         `json:"hook_event_name,omitempty"`
	Session     string            `json:"session_id,omitempty"`
	Timestamp   string            `json:"timestamp"`
	Cwd         string            `json:"cwd"`
	Transcript  string            `json:"transcript_path,omitempty"`
	Source      string            `json:"source,omitempty"`
	Prompt      string            `json:"prompt,omitempty"`
	AgentID     string            `json:"agent_id,omitempty"`
	AgentType   string            `json:"agent_type,omitempty"`
	Tool        string            `json:"tool_name,omitempty"`
	Arguments   map[string]string `json:"tool_input,omitempty"`
	Result      map[string]string `json:"tool_result,omitempty"`
	Error       string            `json:"error,omitempty"`
	LastMessage string            `json:"last_assistant_message,omitempty"`

	CamelEvent   string `json:"hookName,omitempty"`
	CamelSession string `json:"sessionId,omitempty"`
	CamelTool    string `json:"toolName,omitempty"`
	CamelAgent   string `json:"agentName,omitempty"`
}

// Payload returns the input of the hook for an event, and the value of --event, which is always empty. The input
// is nil for an event that the client lacks.
func Payload(e host.Event) (input []byte, event string) {
	if e.Kind == host.TurnFailure || e.Start == host.Compacted || e.Start == host.Cleared {
		return nil, ""
	}
	p := payload{
		Event: e.Kind, Session: e.Session, Timestamp: "2026-12-26T08:44:37.354Z", Cwd: e.Cwd, Prompt: e.Prompt,
		AgentID: e.Subagent.ID, AgentType: e.Subagent.Type, Error: e.Tool.Error,
	}
	p.Tool, p.Arguments = call(e.Tool)
	switch e.Kind {
	case host.SessionStart:
		p.Source = cmp.Or(map[host.Start]string{host.Resumed: "resume"}[e.Start], "new")
	case host.TurnEnd, host.Compaction:
		p.Transcript = e.Transcript
	case host.SubagentEnd:
		p.Transcript, p.LastMessage = e.Transcript, e.LastMessage
	case host.SubagentStart:
		p.Event, p.Session, p.CamelSession, p.CamelAgent = "", "", e.Session, e.Subagent.Type
	case host.Permission:
		p = payload{Timestamp: p.Timestamp, Cwd: e.Cwd, CamelEvent: "permissionRequest", CamelSession: e.Session, CamelTool: p.Tool}
		if e.Tool.Kind == host.MemoryTool {
			p.CamelTool = copilot.PermissionPrefix + e.Tool.Name
		}
	case host.ToolFailure:
		if e.Tool.Kind == host.Shell {
			p.Event, p.Error = host.AfterTool, ""
			p.Result = map[string]string{"text_result_for_llm": e.Tool.Error + "\n<shellId: 0 completed with exit code 1>"}
		}
	}
	input, _ = json.Marshal(p) // Texts always encode.
	return input, ""
}

func call(t host.Tool) (name string, arguments map[string]string) {
	switch t.Kind {
	case host.Shell:
		return "Bash", map[string]string{"command": t.Command}
	case host.ReadFile:
		return "Read", map[string]string{"path": t.File}
	case host.WriteFile:
		return "Write", map[string]string{"path": t.File, "file_text": "text\n"}
	case host.LaunchSubagent:
		return "Agent", map[string]string{"description": t.Task, "agent_type": t.SubagentType}
	case host.MemoryTool:
		return copilot.ToolPrefix + t.Name, map[string]string{"id": "some-memory"}
	}
	return t.Name, nil
}

// Transcript returns a session in which the person said one thing, a hook injected another, and the model answered.
func Transcript(session, cwd, said, injected, answer string) string {
	quote := func(text string) []byte {
		data, _ := json.Marshal(text) // Texts always encode.
		return data
	}
	return fmt.Sprintf(`{"type":"session.start","data":{"sessionId":%s,"context":{"cwd":%s}}}
{"type":"hook.end","data":{"hookType":"userPromptSubmitted","output":{"additionalContext":%s}}}
{"type":"user.message","data":{"content":%s,"transformedContent":%s}}
{"type":"assistant.message","data":{"content":%s}}
`, quote(session), quote(cwd), quote(injected), quote(said), quote(said+"\n\n<system_reminder>\n"+injected+"\n</system_reminder>"), quote(answer))
}
