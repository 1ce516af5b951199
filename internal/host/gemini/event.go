package gemini

import (
	"io"
	"path/filepath"
	"strings"

	"daybook/internal/host"
)

// The client's names for the events that daybook acts on.
const (
	SessionStart = "SessionStart"
	BeforeAgent  = "BeforeAgent"
	BeforeTool   = "BeforeTool"
	AfterTool    = "AfterTool"
	AfterAgent   = "AfterAgent"
	PreCompress  = "PreCompress"
	SessionEnd   = "SessionEnd"
)

// The names of the client's own tools.
const (
	ShellTool = "run_shell_command"
	ReadTool  = "read_file"
	WriteTool = "write_file"
	EditTool  = "replace"
)

// An input is the payload of a hook.
type input struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
	Trigger    string `json:"trigger"`
	Prompt     string `json:"prompt"`

	Tool      string `json:"tool_name"`
	Arguments struct {
		Command string `json:"command"`
		Dir     string `json:"dir_path"`
		File    string `json:"file_path"`
	} `json:"tool_input"`
	Result struct {
		Text  string `json:"llmContent"`
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	} `json:"tool_response"`

	LastMessage string `json:"prompt_response"`
	Continued   bool   `json:"stop_hook_active"`
}

// Decode reads one payload of a hook.
func (Host) Decode(r io.Reader, _ string) (host.Event, []byte, error) {
	var in input
	bodies := []string{"content", "old_string", "new_string", "returnDisplay", "fileDiff", "originalContent", "newContent"}
	payload, err := host.ReadPayload(r, &in, bodies)
	return in.event(), payload, err
}

func (in *input) event() host.Event {
	e := host.Event{Session: in.Session, Launch: in.Cwd, Cwd: in.Cwd, Transcript: in.Transcript}
	switch in.Event {
	case SessionStart:
		e.Kind, e.NoContext = host.SessionStart, in.Source == "clear"
		if in.Source == "clear" || in.Source == "resume" { // A resumed conversation has lost its briefing too.
			e.Start = host.Cleared
		}
	case BeforeAgent:
		e.Prompt = Typed(in.Prompt)
		if e.Prompt != "" { // Otherwise a hook has made the turn go on.
			e.Kind = host.Prompt
		}
	case BeforeTool:
		e.Kind, e.NoContext = host.BeforeTool, true
		in.addTool(&e)
	case AfterTool:
		e.Kind = host.AfterTool
		in.addTool(&e)
		in.addFailure(&e)
	case AfterAgent:
		e.Kind, e.LastMessage, e.Continued = host.TurnEnd, in.LastMessage, in.Continued
	case PreCompress:
		if in.Trigger == "manual" { // "auto" comes before every request to the model, compaction or not.
			e.Kind = host.Compaction
		}
	case SessionEnd:
		e.Kind = host.SessionEnd
	}
	return e
}

func (in *input) addTool(e *host.Event) {
	e.Tool.Name = in.Tool
	switch own, ours := strings.CutPrefix(in.Tool, ToolPrefix); {
	case in.Tool == ShellTool:
		e.Tool.Kind, e.Tool.Command = host.Shell, in.Arguments.Command
		e.Cwd = in.Arguments.Dir
		if !filepath.IsAbs(e.Cwd) {
			e.Cwd = filepath.Join(in.Cwd, e.Cwd)
		}
	case in.Tool == ReadTool:
		e.Tool.Kind, e.Tool.File = host.ReadFile, in.Arguments.File
	case in.Tool == WriteTool, in.Tool == EditTool:
		e.Tool.Kind, e.Tool.File = host.WriteFile, in.Arguments.File
	case ours && host.NeedsNoPermission(own):
		e.Tool.Kind, e.Tool.Name = host.MemoryTool, own
	}
}

// addFailure says whether a tool has failed. A command that exits with an error counts as a success for the client.
func (in *input) addFailure(e *host.Event) {
	if message := in.Result.Error.Message; message != "" {
		e.Kind, e.Tool.Error, e.NoContext = host.ToolFailure, message, true // The model gets the message alone.
	} else if output, failed := ShellOutput(in.Result.Text); failed && output != "" && in.Tool == ShellTool {
		e.Kind, e.Tool.Error = host.ToolFailure, output
	}
}

// Environment adds to e what the hook's variables and the client's process say.
func (Host) Environment(e *host.Event) {
	if e.Kind == "" {
		return
	}
	e.Unattended = headless()
	if e.Unattended && e.Kind == host.SessionStart {
		// The client would make the briefing a part of the prompt. It would then read the files that a memory names
		// with @, run no slash command, and forget that prompt when the session is resumed.
		e.NoContext = true
	}
	if e.UserWaits() || e.TriggersCapture() {
		e.Login = Login(e.Launch)
	}
}
