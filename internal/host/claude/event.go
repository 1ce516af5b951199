package claude

import (
	"cmp"
	"io"
	"os"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
)

// Decode reads one payload of a hook.
func (Host) Decode(r io.Reader, _ string) (host.Event, []byte, error) {
	in, payload, err := hookapi.Decode(r)
	return eventOf(&in), payload, err
}

// Environment adds to e what Claude Code says in a hook's environment variables.
func (h Host) Environment(e *host.Event) {
	e.Launch, e.Plugin = LaunchDir(), os.Getenv(pluginVariable)
	e.Unattended = os.Getenv(attendedVariable) == "0"
	switch {
	case e.Kind == host.Prompt: // it does not wait for the files that a check reads
		e.Login = uncheckedLogin(e)
	case e.Kind == host.SessionStart, e.TriggersCapture():
		e.Login = h.Check(uncheckedLogin(e))
	}
}

func eventOf(in *hookapi.Input) host.Event {
	e := host.Event{
		Kind:    host.Kind(in.Event), // the stored values of the kinds are Claude Code's names for them
		Session: in.Session, Cwd: in.Cwd, Transcript: in.Transcript,
		Subagent: host.Subagent{ID: in.AgentID, Type: in.AgentType, Transcript: in.AgentTranscript},
		Start:    startOf(in.Source), Tool: toolOf(in),
		LastMessage: in.LastMessage, Continued: in.StopHookActive,
	}
	e.Prompt, e.PromptKind, e.Stopped = in.Prompt, promptKind(in.Prompt), stoppedSubagent(in.Prompt)
	return e
}

func startOf(source string) host.Start {
	switch source {
	case "resume":
		return host.Resumed
	case "clear":
		return host.Cleared
	case "compact":
		return host.Compacted
	}
	return ""
}

func toolOf(in *hookapi.Input) host.Tool {
	arguments := &in.ToolInput
	t := host.Tool{
		Kind: ToolKind(in.Tool), Name: in.Tool, Call: in.ToolUse,
		File: cmp.Or(arguments.File, arguments.Notebook), Error: withoutExitCode(in.Error), Interrupted: in.Interrupted,
	}
	if in.Tool == "NotebookEdit" {
		t.File = cmp.Or(arguments.Notebook, arguments.File)
	}
	switch t.Kind {
	case host.Shell:
		t.Command = arguments.Command
	case host.LaunchSubagent:
		t.Task, t.SubagentType = arguments.Description, cmp.Or(arguments.AgentType, "general-purpose")
	case host.MemoryTool:
		t.Name = strings.TrimPrefix(in.Tool, hookapi.ToolPrefix)
	}
	return t
}

// ToolKind says what the tool of the given name does.
func ToolKind(name string) host.ToolKind {
	switch name {
	case "Bash", "Monitor", "PowerShell":
		return host.Shell
	case "Read":
		return host.ReadFile
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return host.WriteFile
	case "Agent", "Task":
		return host.LaunchSubagent
	}
	if hookapi.MemoryTool(name) {
		return host.MemoryTool
	}
	return ""
}

// withoutExitCode drops the words that open the error of every failed command, and so say nothing about this one.
func withoutExitCode(text string) string {
	if rest, found := strings.CutPrefix(text, "Exit code "); found {
		if output := strings.TrimLeft(rest, "0123456789"); output != rest {
			return output
		}
	}
	return text
}
