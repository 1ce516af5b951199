package codex

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"daybook/internal/host"
)

// The names that hooks get for the client's own tools.
const (
	ShellTool = "Bash"
	PatchTool = "apply_patch"
	SpawnTool = "spawn_agent" // which may follow the name of its namespace
)

// An input is the payload of a hook.
type input struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`

	AgentID         string `json:"agent_id"`
	AgentType       string `json:"agent_type"`
	AgentTranscript string `json:"agent_transcript_path"`

	Tool      string `json:"tool_name"`
	Call      string `json:"tool_use_id"`
	Workspace string `json:"workspace_cwd"` // where a patch applies that a shell command has given
	Remote    bool   `json:"tool_target_is_remote"`
	Arguments struct {
		Command   string `json:"command"`
		Task      string `json:"task_name"`
		AgentType string `json:"agent_type"`
	} `json:"tool_input"`

	LastMessage string `json:"last_assistant_message"`
	Continued   bool   `json:"stop_hook_active"`
}

// Decode reads one payload of a hook.
func (Host) Decode(r io.Reader, _ string) (host.Event, []byte, error) {
	var in input
	payload, err := host.ReadPayload(r, &in, []string{"tool_response"})
	e := host.Event{
		Kind: in.kind(), Session: in.Session, Cwd: in.Cwd, Transcript: in.Transcript,
		Subagent: host.Subagent{ID: in.AgentID, Type: in.AgentType, Transcript: in.AgentTranscript},
		Start:    in.start(), Prompt: in.Prompt, Tool: in.tool(),
		LastMessage: in.LastMessage, Continued: in.Continued,
	}
	return e, payload, err
}

func (in *input) kind() host.Kind {
	switch kind := host.Kind(in.Event); kind { // Codex CLI's names are the stored ones
	case host.BeforeTool, host.AfterTool, host.Permission, host.SubagentStart, host.SubagentEnd:
		return kind
	case host.SessionStart, host.Prompt, host.TurnEnd, host.Compaction, host.SessionEnd:
		if in.AgentID == "" { // A subagent's prompt is no person's, and its transcript is not the session's.
			return kind
		}
	}
	return ""
}

func (in *input) start() host.Start {
	switch in.Source {
	case "resume":
		return host.Resumed
	case "clear":
		return host.Cleared
	case "compact":
		return host.Compacted
	}
	return ""
}

func (in *input) tool() host.Tool {
	t := host.Tool{Name: in.Tool, Call: in.Call}
	own, ours := strings.CutPrefix(in.Tool, ToolPrefix)
	switch {
	case in.Remote: // Its paths are another machine's.
	case in.Tool == ShellTool:
		t.Kind, t.Command = host.Shell, in.Arguments.Command
	case in.Tool == PatchTool:
		t.Kind = host.WriteFile
		setFiles(&t, in.Workspace, host.PatchedFiles(in.Arguments.Command))
	case ours && host.NeedsNoPermission(own):
		t.Kind, t.Name = host.MemoryTool, own
	case strings.HasSuffix(in.Tool, SpawnTool) && !strings.HasPrefix(in.Tool, "mcp__"):
		// The subagent's message may be encrypted, so the name of its task has to describe it.
		t.Kind, t.Task, t.SubagentType = host.LaunchSubagent, in.Arguments.Task, cmp.Or(in.Arguments.AgentType, "default")
	}
	return t
}

// Environment adds to e what the payload leaves out. Codex CLI sets no variable for that, but its transcript has it.
func (Host) Environment(e *host.Event) {
	if e.Borrowed && hasOwnHooks() {
		e.Kind = ""
	}
	if e.Kind == "" {
		return
	}
	header, _ := ReadHeader(e.Transcript)
	e.Unattended = header.Headless()
	e.NoNotice = e.Unattended // Only the terminal UI shows one.
	switch {
	case e.Kind == host.AfterTool && e.Tool.Kind == host.Shell:
		addOutcome(e)
	case e.TriggersCapture() && changedProvider(e.Transcript, header.Provider):
		e.Login = sessionLogin(header.Provider).Hide("the session was resumed with another provider")
	case e.UserWaits(), e.TriggersCapture():
		e.Login = sessionLogin(header.Provider)
	}
}

// arguments returns a tool's arguments as the payload has them.
func arguments(payload []byte) json.RawMessage {
	var in struct {
		Arguments json.RawMessage `json:"tool_input"`
	}
	_ = json.Unmarshal(payload, &in) // Decode has read it before.
	return in.Arguments
}
