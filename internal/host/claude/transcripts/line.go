package transcripts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/transcript"
)

type line struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Cwd       string `json:"cwd"`
	Origin    origin `json:"origin"`
	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Summary   bool   `json:"isCompactSummary"`
	APIError  bool   `json:"isApiErrorMessage"`

	Content content `json:"content"` // where the oldest transcripts have it
	Message struct {
		Content content `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type    string  `json:"type"`
		Mode    string  `json:"commandMode"`
		Origin  origin  `json:"origin"`
		Prompt  content `json:"prompt"`
		Content content `json:"content"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

// human counts a missing origin too, as in headless runs and older transcripts.
func (o origin) human() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Answer string `json:"tool_use_id"`
	Failed bool   `json:"is_error"`
	Input  struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	} `json:"input"`
	Content excerpt `json:"content"`
}

// content is a text, or a list of texts and blocks. Any other shape is empty.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*c = content{{}}
		return (*c)[0].UnmarshalJSON(data)
	case '[':
		return json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (b *block) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		b.Type = "text"
		return json.Unmarshal(data, &b.Text)
	}
	type fields block
	return lenient(json.Unmarshal(data, (*fields)(b)))
}

// excerpt is the text of a tool's result. One of several megabytes is left out rather than copied.
type excerpt string

func (x *excerpt) UnmarshalJSON(data []byte) error {
	const longest = 2 << 20
	if len(data) > longest {
		return nil
	}
	var parts []struct {
		Text string `json:"text"`
	}
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(x))
	}
	err := lenient(json.Unmarshal(data, &parts))
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text + "\n")
	}
	*x = excerpt(text.String())
	return err
}

// lenient forgives a field of an unexpected type, since the format changes with the client.
func lenient(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

var (
	// hostText opens what the client writes in the person's name.
	hostText  = regexp.MustCompile(`^\s*(<(command-|local-command-|bash-|task-notification|user-prompt-submit-hook)|\[Request interrupted|Stop hook feedback:|Caveat: The messages below)`)
	continued = "This session is being continued from a previous conversation"
)

// telling are the words of which a line needs one to yield an entry.
var telling = [][]byte{[]byte(`user"`), []byte(`assistant"`), []byte(`human"`), []byte(`queued_command"`), []byte(`hook_`)}

// Idle reports whether a whole line is the client's bookkeeping, as most are. That is far cheaper to
// see than to decode.
func (Format) Idle(data []byte) bool {
	data = bytes.TrimSpace(data)
	return bytes.HasPrefix(data, []byte("{")) && bytes.HasSuffix(data, []byte("}")) &&
		!slices.ContainsFunc(telling, func(word []byte) bool { return bytes.Contains(data, word) })
}

// Parse returns the entries of a line, and false if it is not a JSON object.
func (f Format) Parse(data []byte) (entries []transcript.Entry, ok bool) {
	var l line
	if lenient(json.Unmarshal(data, &l)) != nil || !strings.HasPrefix(strings.TrimSpace(string(data[:min(len(data), 64)])), "{") {
		return nil, false
	}
	at, _ := time.Parse(time.RFC3339, l.Timestamp)
	add := func(e transcript.Entry) {
		e.Time, e.Cwd = at, l.Cwd
		if e.Spoken() {
			e.Text = f.Said(e.Text)
		} else {
			e.Text = transcript.Public(e.Text)
		}
		if e.Text != "" || !e.Spoken() {
			entries = append(entries, e)
		}
	}
	blocks := slices.Concat(l.Message.Content, l.Content)
	switch a := &l.Attachment; {
	case l.Sidechain, l.APIError:
	case l.Type == "assistant":
		add(transcript.Entry{Kind: transcript.Assistant, Text: blocks.text()})
		for _, b := range blocks {
			if b.Type == "tool_use" {
				add(transcript.Entry{Kind: transcript.ToolUse, Tool: b.Name, Call: b.ID, File: b.written()})
			}
		}
	case l.Type == "user", l.Type == "human":
		results := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.Type != "tool_result" })
		for _, b := range results {
			add(transcript.Entry{Kind: transcript.ToolResult, Text: string(b.Content), Call: b.Answer, Failed: b.Failed})
		}
		if text := blocks.text(); text != "" {
			add(transcript.Entry{Kind: l.speaker(text, l.Origin.human() && (len(results) == 0 || l.Origin.Kind != "")), Text: text})
		}
	case l.Type == "attachment" && a.Type == "queued_command":
		text := a.Prompt.text()
		add(transcript.Entry{Kind: l.speaker(text, a.Origin.human() && cmp.Or(a.Mode, "prompt") == "prompt"), Text: text})
	case l.Type == "attachment" && strings.HasPrefix(a.Type, "hook_"):
		add(transcript.Entry{Kind: transcript.Hook, Text: a.Content.text()})
	}
	return entries, true
}

// speaker tells who wrote a text that stands in the person's place.
func (l *line) speaker(text string, typed bool) transcript.Kind {
	switch {
	case l.Summary, strings.HasPrefix(text, continued):
		return transcript.Summary
	case l.Meta:
		return transcript.Hook
	case !typed, hostText.MatchString(text):
		return transcript.ToolResult
	}
	return transcript.Human
}

func (b block) written() string {
	if claude.ToolKind(b.Name) != host.WriteFile {
		return ""
	}
	return cmp.Or(b.Input.File, b.Input.Notebook)
}
