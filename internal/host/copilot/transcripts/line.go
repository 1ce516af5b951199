package transcripts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/transcript"
)

// The types of line that have entries.
const (
	userMessage      = "user.message"
	assistantMessage = "assistant.message"
	toolStart        = "tool.execution_start"
	toolEnd          = "tool.execution_complete"
	compaction       = "session.compaction_complete"
)

// A line is one event of a session, or of one of its subagents.
type line struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Agent     string `json:"agentId"`
	Data      struct {
		// Content is a message as the client shows it. What the model is sent has the text of hooks too, and is not read.
		Content   string `json:"content"`
		Source    string `json:"source"` // of a user's message that a skill, a schedule or an agent has sent
		Autopilot bool   `json:"isAutopilotContinuation"`
		Summary   string `json:"summaryContent"`

		Call      string          `json:"toolCallId"`
		Tool      string          `json:"toolName"`
		Arguments json.RawMessage `json:"arguments"`
		Success   bool            `json:"success"`
		Result    struct {
			Content string `json:"content"`
		} `json:"result"`
		Error struct {
			Message string `json:"message"`
			Code    string `json:"code"`
		} `json:"error"`
		Shell struct {
			ExitCode int `json:"exitCode"`
		} `json:"shellExecution"`

		Output struct {
			Reason string `json:"reason"`
		} `json:"output"` // of a hook

		Session string `json:"sessionId"`
		Context struct {
			Cwd string `json:"cwd"`
		} `json:"context"`
	} `json:"data"`
}

// decode reports whether data is a JSON object. The format changes with the client, so a member of another type stays empty.
func decode(data []byte) (l line, ok bool) {
	err := json.Unmarshal(data, &l)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return l, (err == nil || mistyped) && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
}

// Idle reports whether a whole line is one of the many that have no entries. That is far cheaper to see than to decode.
func (f Format) Idle(data []byte) bool {
	rest, typed := bytes.CutPrefix(data, []byte(`{"type":"`))
	if !typed || !bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")) {
		return false
	}
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	useful := []string{userMessage, assistantMessage, toolStart, toolEnd, compaction}
	return !slices.Contains(useful, string(kind)) || !bytes.Contains(data, []byte(f.subagent))
}

// Parse returns the entries of a line, and false if it is not a JSON object.
func (f Format) Parse(data []byte, around transcript.Surroundings) (entries []transcript.Entry, ok bool) {
	l, ok := decode(data)
	if !ok || l.Agent != f.subagent {
		return nil, ok
	}
	at, _ := time.Parse(time.RFC3339, l.Timestamp)
	return transcript.Tidy(l.entries(around), at, f.Said), true
}

// entries returns what the line holds, with each text as it stands there.
func (l *line) entries(around transcript.Surroundings) []transcript.Entry {
	switch l.Type {
	case userMessage:
		if cmp.Or(l.Data.Source, "user") != "user" || l.Data.Autopilot || sentByHook(l.Data.Content, around) {
			return []transcript.Entry{{Kind: transcript.Hook, Text: l.Data.Content}}
		}
		return []transcript.Entry{{Kind: transcript.Human, Text: l.Data.Content}}
	case assistantMessage:
		return []transcript.Entry{{Kind: transcript.Assistant, Text: l.Data.Content}}
	case compaction:
		return []transcript.Entry{{Kind: transcript.Summary, Text: l.Data.Summary}}
	case toolStart:
		return l.uses()
	case toolEnd:
		return []transcript.Entry{l.result()}
	}
	return nil
}

// sentByHook reports whether a message is the reason with which a hook made the turn go on. The client records
// that just as it does a person's, so only the hook's answer a few lines earlier shows it.
func sentByHook(message string, around transcript.Surroundings) bool {
	left := 200 // lines, which leaves room for a turn on a message that the person had queued
	for data := range around.Before {
		if bytes.Contains(data, []byte(`"agentStop"`)) {
			earlier, _ := decode(data)
			if reason := strings.TrimSpace(earlier.Data.Output.Reason); reason != "" && reason == strings.TrimSpace(message) {
				return true
			}
		}
		left--
		if left == 0 {
			break
		}
	}
	return false
}

// uses returns a call of a tool, once for each file that it writes.
func (l *line) uses() (uses []transcript.Entry) {
	var known copilot.Arguments
	_ = json.Unmarshal(l.Data.Arguments, &known) // A call may have none.
	tool := copilot.ToolOf(l.Data.Tool, known)
	use := transcript.Entry{Kind: transcript.ToolUse, Tool: l.Data.Tool, Call: l.Data.Call, Command: tool.Command}
	if tool.Kind != host.WriteFile && tool.Kind != host.Shell {
		var all transcript.Arguments
		_ = json.Unmarshal(l.Data.Arguments, &all) // Only an object names any.
		use.Input = all.Short()
	}
	if tool.Kind != host.WriteFile || tool.File == "" {
		return []transcript.Entry{use}
	}
	for _, file := range tool.Files() {
		use.File = file
		uses = append(uses, use)
	}
	return uses
}

func (l *line) result() transcript.Entry {
	e := transcript.Entry{
		Kind: transcript.ToolResult, Call: l.Data.Call, Text: cmp.Or(l.Data.Error.Message, l.Data.Result.Content),
		Failed:   !l.Data.Success || l.Data.Shell.ExitCode != 0,
		Rejected: l.Data.Error.Code == "rejected" || l.Data.Error.Code == "denied",
	}
	if output, exited := copilot.ShellFailure(e.Text); exited && e.Failed {
		e.Text = output
	}
	return e
}
