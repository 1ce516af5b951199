package transcripts

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/internal/host/gemini"
	"daybook/internal/transcript"
)

// A transcript is a log of changes. A message is written again, with the same id, whenever one of its calls moves on,
// so a line's entries are what it adds to the one before. The other changes ($set, $patch, $rewindTo) concern what the
// model is sent from then on, and not what was said.

// The types of message that belong to the conversation.
const (
	fromUser  = "user"
	fromModel = "gemini"
)

type message struct {
	ID        string  `json:"id"`
	Type      string  `json:"type"`
	Timestamp string  `json:"timestamp"`
	Content   content `json:"content"`
	Shown     content `json:"displayContent"` // what the person typed, if the model was sent something else
	Calls     []call  `json:"toolCalls"`
}

// A content is a text, or a list of the parts that the model's API takes.
type content struct {
	parts  []part
	isList bool
}

type part struct {
	Text   string `json:"text"`
	Result *struct {
		Response struct{ Output, Error string } `json:"response"`
	} `json:"functionResponse"`
}

// UnmarshalJSON leaves out what it does not understand.
func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	c.isList = bytes.HasPrefix(data, []byte("["))
	if c.isList {
		_ = json.Unmarshal(data, &c.parts)
	} else if json.Unmarshal(data, &text) == nil {
		c.parts = []part{{Text: text}}
	}
	return nil
}

func (c content) text() string {
	texts := make([]string, len(c.parts))
	for i, p := range c.parts {
		texts[i] = p.Text
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// Idle reports whether a whole line is one of the changes that hold no message.
func (Format) Idle(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"$`)) && bytes.HasSuffix(bytes.TrimSpace(line), []byte("}"))
}

func decode(line []byte) (m message, ok bool) {
	err := json.Unmarshal(line, &m)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err) // The format changes with the client.
	return m, (err == nil || mistyped) && bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
}

// Parse returns the entries of a line, and false if it is not a JSON object.
func (f Format) Parse(line []byte, around transcript.Surroundings) (entries []transcript.Entry, ok bool) {
	m, ok := decode(line)
	at, _ := time.Parse(time.RFC3339, m.Timestamp)
	return transcript.Tidy(m.entries(around), at, f.Said), ok
}

func (m *message) entries(around transcript.Surroundings) []transcript.Entry {
	switch {
	case m.Type == fromUser:
		return m.prompt(around)
	case m.Type == fromModel && !m.isCopy():
		return m.answer(around)
	}
	return nil
}

// isCopy reports whether a message of the model is one that the client has made up, or has written again under a new
// id, as it does with those that a compaction keeps. What the model has just said is a plain text.
func (m *message) isCopy() bool { return m.Type == fromModel && m.Content.isList && len(m.Calls) == 0 }

// clientOpenings start the messages that the client sends in the person's name.
var clientOpenings = []string{
	"[System", "System: Please continue.", "User has manually exited Plan Mode.", "User steering update:",
	"Here is the user's editor context as a JSON object.", "Here is a summary of changes in the user's editor context",
}

// prompt returns the entry of a message with the user's role.
func (m *message) prompt(around transcript.Surroundings) []transcript.Entry {
	if slices.ContainsFunc(m.Content.parts, func(p part) bool { return p.Result != nil }) {
		return nil // The call has its result too.
	}
	text := gemini.Typed(m.Content.text())
	opens := func(opening string) bool { return strings.HasPrefix(text, opening) }
	switch {
	case opens("<state_snapshot>"):
		return []transcript.Entry{{Kind: transcript.Summary, Text: text}}
	case text == "", text == "Please continue.", slices.ContainsFunc(clientOpenings, opens):
		return nil
	case len(m.Shown.parts) > 0:
		text = gemini.Typed(m.Shown.text())
	case nearest(around.After, "").isCopy():
		return nil
	case opens("I ran the following shell command:"):
		return []transcript.Entry{{Kind: transcript.ToolResult, Text: text}}
	}
	return []transcript.Entry{{Kind: transcript.Human, Text: text}}
}

// answer returns what a message of the model adds to its last version.
func (m *message) answer(around transcript.Surroundings) (entries []transcript.Entry) {
	last := nearest(around.Before, fromModel)
	if last.ID != m.ID {
		last, entries = &message{}, []transcript.Entry{{Kind: transcript.Assistant, Text: m.Content.text()}}
	}
	for _, c := range m.Calls {
		known := slices.ContainsFunc(last.Calls, func(before call) bool { return before.ID == c.ID && before.ended() })
		if c.ended() && !known {
			entries = append(entries, c.entries()...)
		}
	}
	return entries
}

// nearest returns the first message among some lines that has a type, or any type if that is empty. It returns an
// empty message if there is none.
func nearest(lines func(yield func([]byte) bool), wanted string) *message {
	for line := range lines {
		if (Format{}).Idle(line) || !bytes.Contains(line, []byte(`"`+wanted)) {
			continue
		}
		if m, _ := decode(line); m.Type != "" && (wanted == "" || m.Type == wanted) {
			return &m
		}
	}
	return &message{}
}
