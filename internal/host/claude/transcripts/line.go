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

	"daybook/internal/transcript"
)

type line struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Cwd       string `json:"cwd"`
	Version   string `json:"version"`
	Operation string `json:"operation"` // on the queue of messages that wait for the model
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

	Denial string `json:"toolDenialKind"`
	Result struct {
		Answers     map[string]string `json:"answers"` // by question
		Annotations map[string]struct {
			Notes string `json:"notes"`
		} `json:"annotations"`
	} `json:"toolUseResult"`
}

type origin struct {
	Kind string `json:"kind"`
}

// human counts a missing origin too, as in headless runs and older transcripts.
func (o origin) human() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type    string               `json:"type"`
	Text    string               `json:"text"`
	ID      string               `json:"id"`
	Name    string               `json:"name"`
	Answer  string               `json:"tool_use_id"`
	Failed  bool                 `json:"is_error"`
	Input   transcript.Arguments `json:"input"`
	Content excerpt              `json:"content"`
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
	hostText = regexp.MustCompile(`^\s*(<(command-|local-command-|bash-|task-notification|teammate-message|user-prompt-submit-hook)|\[Request interrupted|Stop hook feedback:|Operation stopped by hook|Caveat: The messages below)`)
	// neverRan opens the result of a call that the client gave up because another failed.
	neverRan  = regexp.MustCompile(`^<tool_use_error>Sibling tool call errored`)
	errorTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")
	continued = "This session is being continued from a previous conversation"
)

// telling are the words of which a line needs one to yield an entry.
var telling = [][]byte{[]byte(`user"`), []byte(`assistant"`), []byte(`human"`), []byte(`queued_command"`), []byte(`enqueue"`), []byte(`hook_`)}

// Idle reports whether a whole line is the client's bookkeeping, as most are. That is far cheaper to
// see than to decode.
func (Format) Idle(data []byte) bool {
	data = bytes.TrimSpace(data)
	return bytes.HasPrefix(data, []byte("{")) && bytes.HasSuffix(data, []byte("}")) &&
		!slices.ContainsFunc(telling, func(word []byte) bool { return bytes.Contains(data, word) })
}

// decode returns a line's fields, and false if it is not a JSON object.
func decode(data []byte) (l *line, ok bool) {
	l = &line{}
	return l, bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && lenient(json.Unmarshal(data, l)) == nil
}

func (l *line) blocks() content { return slices.Concat(l.Message.Content, l.Content) }

// Parse returns the entries of a line, and false if it is not a JSON object.
func (f Format) Parse(data []byte, around transcript.Surroundings) (entries []transcript.Entry, ok bool) {
	l, ok := decode(data)
	if !ok {
		return nil, false
	}
	at, _ := time.Parse(time.RFC3339, l.Timestamp)
	for _, e := range l.entries(around) {
		e.Time, e.Cwd = at, l.Cwd
		if e.Spoken() {
			e.Text = f.Said(e.Text)
		} else {
			e.Text, e.Command, e.Input = transcript.Public(e.Text), transcript.Public(e.Command), transcript.Public(e.Input)
		}
		if e.Failed && !e.Rejected && !neverRan.MatchString(e.Text) {
			e.Error = transcript.OuterLines(f.Said(errorTags.Replace(e.Text)), transcript.MaxError)
		}
		if e.Text != "" || !e.Spoken() {
			entries = append(entries, e)
		}
	}
	return entries, true
}

// entries returns what the line holds, with each text as it stands there.
func (l *line) entries(around transcript.Surroundings) (entries []transcript.Entry) {
	switch a := &l.Attachment; {
	case l.Sidechain, l.APIError:
	case l.Type == "assistant":
		entries = append(entries, transcript.Entry{Kind: transcript.Assistant, Text: l.blocks().text()})
		for _, b := range l.blocks() {
			if b.Type == "tool_use" {
				entries = append(entries, b.use())
			}
		}
	case l.Type == "user", l.Type == "human":
		typed := l.Origin.human()
		text := l.blocks().text()
		for _, b := range l.blocks() {
			if b.Type == "tool_result" {
				entries = append(entries, l.result(b, around)...)
				typed = typed && text != "" && (l.Origin.Kind != "" || takesComment(toolOf(b, around)))
			}
		}
		if text != "" {
			entries = append(entries, l.message(text, typed))
		}
	case l.Type == "attachment" && a.Type == "queued_command":
		entries = append(entries, l.message(a.Prompt.text(), a.Origin.human() && cmp.Or(a.Mode, "prompt") == "prompt"))
	case l.Type == "attachment" && strings.HasPrefix(a.Type, "hook_"):
		entries = append(entries, transcript.Entry{Kind: transcript.Hook, Text: a.Content.text()})
	case l.Operation == "enqueue" && onlyQueued(l.Content.text(), around):
		entries = append(entries, l.message(l.Content.text(), l.Origin.human()))
	}
	return entries
}

// message tells who wrote a text that stands in the person's place.
func (l *line) message(text string, typed bool) transcript.Entry {
	e := transcript.Entry{Kind: transcript.Human, Text: text}
	switch arguments := commandArguments(text); {
	case l.Summary, strings.HasPrefix(text, continued):
		e.Kind = transcript.Summary
	case l.Meta:
		e.Kind = transcript.Hook
	case typed && arguments != "":
		e.Text = arguments
	case !typed, hostText.MatchString(text):
		e.Kind = transcript.ToolResult
	}
	return e
}
