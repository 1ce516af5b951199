package transcripts

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"daybook/internal/host/codex"
	"daybook/internal/transcript"
)

// Only the items that the client shows to the person are read. Its record of what the model was sent repeats them,
// and has the client's own texts and those of hooks under the person's role.

type line struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Type    string `json:"type"`
		Item    item   `json:"item"`
		Message string `json:"message"` // where older transcripts have what was said
	} `json:"payload"`
}

type item struct {
	codex.Execution
	Type    string `json:"type"`
	ID      string `json:"id"`
	Status  string `json:"status"`
	Content texts  `json:"content"`
	Text    string `json:"text"`

	Changes map[string]struct {
		MovedTo string `json:"move_path"`
	} `json:"changes"`
	Stderr string `json:"stderr"`

	Server    string               `json:"server"`
	Tool      string               `json:"tool"`
	Arguments transcript.Arguments `json:"arguments"`
	Result    struct {
		Content texts `json:"content"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

type texts []struct {
	Text string `json:"text"`
}

func (t texts) String() string {
	var parts []string
	for _, part := range t {
		if part.Text != "" {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// Idle reports whether a whole line is one of the many that have no entries. That is far cheaper to see than to decode.
func (Format) Idle(data []byte) bool {
	data = bytes.TrimSpace(data)
	return bytes.HasPrefix(data, []byte("{")) && bytes.HasSuffix(data, []byte("}")) && !bytes.Contains(data, []byte(`"event_msg"`))
}

// Parse returns the entries of a line, and false if it is not a JSON object.
func (f Format) Parse(data []byte, _ transcript.Surroundings) (entries []transcript.Entry, ok bool) {
	var l line
	err := json.Unmarshal(data, &l)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err) // The format changes with the client.
	if err != nil && !mistyped || !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, false
	}
	at, _ := time.Parse(time.RFC3339, l.Timestamp)
	return transcript.Tidy(l.entries(), at, f.Said), true
}

// entries returns what the line holds, with each text as it stands there.
func (l *line) entries() []transcript.Entry {
	if l.Type != "event_msg" {
		return nil
	}
	switch l.Payload.Type {
	case "item_completed":
		return l.Payload.Item.entries()
	case "user_message":
		return []transcript.Entry{{Kind: transcript.Human, Text: request(l.Payload.Message)}}
	case "agent_message":
		return []transcript.Entry{{Kind: transcript.Assistant, Text: l.Payload.Message}}
	}
	return nil
}

func (i *item) entries() []transcript.Entry {
	switch i.Type {
	case "UserMessage":
		return []transcript.Entry{{Kind: transcript.Human, Text: request(i.Content.String())}}
	case "AgentMessage":
		return []transcript.Entry{{Kind: transcript.Assistant, Text: i.Content.String()}}
	case "Plan":
		return []transcript.Entry{{Kind: transcript.Assistant, Text: i.Text}}
	case "CommandExecution":
		return []transcript.Entry{{Kind: transcript.ToolUse, Tool: codex.ShellTool, Call: i.ID, Command: script(i.Words)}, i.result(i.Output)}
	case "FileChange":
		return append(i.writes(), i.result(i.Stderr))
	case "McpToolCall":
		use := transcript.Entry{Kind: transcript.ToolUse, Tool: "mcp__" + i.Server + "__" + i.Tool, Call: i.ID, Input: i.Arguments.Short()}
		return []transcript.Entry{use, i.result(i.Result.Content.String() + i.Error.Message)}
	}
	return nil
}

// writes returns a use of the patch tool for each file.
func (i *item) writes() (uses []transcript.Entry) {
	for _, path := range slices.Sorted(maps.Keys(i.Changes)) {
		for _, file := range []string{path, i.Changes[path].MovedTo} {
			if file != "" {
				uses = append(uses, transcript.Entry{Kind: transcript.ToolUse, Tool: codex.PatchTool, Call: i.ID, File: file})
			}
		}
	}
	return uses
}

func (i *item) result(text string) transcript.Entry {
	declined := i.Status == "declined"
	return transcript.Entry{
		Kind: transcript.ToolResult, Call: i.ID, Text: text,
		Failed: declined || i.Status == "failed" || i.ExitCode != 0, Rejected: declined,
	}
}

// script returns a command as the model wrote it, without the shell that the client put around it.
func script(words []string) string {
	if n := len(words); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command", "/c"}, words[n-2]) {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// request returns the person's own part of a message. An editor puts the open files and the selection before it.
func request(message string) string {
	const heading = "## My request for Codex:"
	if i := strings.LastIndex(message, heading); i >= 0 {
		return message[i+len(heading):]
	}
	return message
}
