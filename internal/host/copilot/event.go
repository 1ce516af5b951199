package copilot

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/host"
)

// An input is the payload of a hook.
type input struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`

	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`
	Parent    string `json:"parent_agent_id"`

	Tool      string    `json:"tool_name"`
	Arguments Arguments `json:"tool_input"`
	Result    struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
	Error string `json:"error"`

	LastMessage string `json:"last_assistant_message"`
	Continued   bool   `json:"stop_hook_active"`

	// A subagent's start and a request for permission come in camel case, and without the event's name.
	CamelEvent      string `json:"hookName"`
	CamelSession    string `json:"sessionId"`
	CamelTranscript string `json:"transcriptPath"`
	CamelTool       string `json:"toolName"`
	CamelAgent      string `json:"agentName"`
}

var bodyKeys = []string{"file_text", "old_str", "new_str", "diff"}

// Decode reads one payload of a hook.
func (Host) Decode(r io.Reader, _ string) (host.Event, []byte, error) {
	var in input
	payload, err := host.ReadPayload(r, &in, bodyKeys)
	e := host.Event{
		Kind: in.kind(), Cwd: in.Cwd, Transcript: cmp.Or(in.Transcript, in.CamelTranscript),
		Session:  in.session(),
		Subagent: host.Subagent{ID: in.AgentID, Type: cmp.Or(in.AgentType, in.CamelAgent)},
		Prompt:   in.Prompt, LastMessage: in.LastMessage, Continued: in.Continued,
		Tool: ToolOf(cmp.Or(in.Tool, in.CamelTool), in.Arguments),
	}
	e.Tool.Error = in.Error
	if in.Source == "resume" {
		e.Start = host.Resumed
	}
	if strings.HasPrefix(in.Prompt, "<system_") { // a reminder or a notification
		e.PromptKind = host.Notification
	}
	if e.Kind == host.AfterTool && e.Tool.Kind == host.Shell {
		e.Tool.Command = "" // The rules about it came before it ran.
		if output, failed := ShellFailure(in.Result.Text); failed && output != "" {
			e.Kind, e.Tool.Error = host.ToolFailure, output
		}
	}
	return e, payload, err
}

func (in *input) kind() host.Kind {
	switch kind := host.Kind(in.Event); kind { // Copilot CLI's names are the stored ones
	case host.BeforeTool, host.AfterTool, host.ToolFailure, host.Permission, host.SubagentStart, host.SubagentEnd:
		return kind
	case host.SessionStart, host.Prompt, host.TurnEnd, host.Compaction, host.SessionEnd:
		if in.AgentID == "" { // A subagent's prompt is no person's, and its turn is not the session's.
			return kind
		}
	case "":
		if in.CamelEvent == "permissionRequest" {
			return host.Permission
		}
		if in.CamelEvent == "" && in.CamelAgent != "" {
			return host.SubagentStart
		}
	}
	return ""
}

// session returns the id of the main agent's session. Within a subagent, the payload's is that of the subagent.
func (in *input) session() string {
	if transcript := cmp.Or(in.Transcript, in.CamelTranscript); in.AgentID != "" && filepath.Base(transcript) == TranscriptName {
		return filepath.Base(filepath.Dir(transcript))
	}
	return cmp.Or(in.Parent, in.Session, in.CamelSession)
}

// Environment adds to e what the payload leaves out.
func (Host) Environment(e *host.Event) {
	if e.Borrowed && hasOwnHooks() {
		e.Kind = ""
	}
	if e.Kind == "" {
		return
	}
	e.Launch = os.Getenv("COPILOT_PROJECT_DIR")
	e.Transcript = cmp.Or(e.Transcript, sessionFile(e.Session, TranscriptName))
	if e.Kind == host.TurnEnd {
		e.LastMessage = lastAnswer(e.Transcript)
	}
	if e.UserWaits() || e.TriggersCapture() {
		c := runningClient()
		e.Login, e.Unattended = c.login(), c.headless()
		e.NoNotice = e.Unattended // Only the terminal UI shows one.
	}
}
