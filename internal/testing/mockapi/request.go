package mockapi

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Request is one call of the Messages API, as the model would see it.
type Request struct {
	Model    string    `json:"model"`
	System   Content   `json:"system"`
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools"`
	Stream   bool      `json:"stream"`

	Header http.Header `json:"-"`
	Body   []byte      `json:"-"` // as sent, for whatever the fields above leave out
}

// Tool is a tool that a request offers to the model.
type Tool struct {
	Name        string          `json:"name"`
	InputSchema json.RawMessage `json:"input_schema"`
}

// Message is one turn of the conversation. Claude Code also sends turns with the role "system".
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Block is a piece of content: text, a tool call or a tool's result.
type Block struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string  `json:"tool_use_id,omitempty"`
	Content   Content `json:"content,omitempty"`
	IsError   bool    `json:"is_error,omitempty"`
}

// Content is a list of blocks.
type Content []Block

// UnmarshalJSON also accepts the API's shorthand, a string for a single text block.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// Text returns the text, tool inputs and tool results in c, each ended by a newline.
func (c Content) Text() string {
	var text strings.Builder
	for _, block := range c {
		if own := block.Text + string(block.Input); own != "" {
			text.WriteString(own + "\n")
		}
		text.WriteString(block.Content.Text())
	}
	return text.String()
}

// Text returns the system prompt and all messages, free of JSON escapes. Search this for a hook's
// context, which Claude Code places in messages of either role.
func (r Request) Text() string {
	all := slices.Clone(r.System)
	for _, m := range r.Messages {
		all = append(all, m.Content...)
	}
	return all.Text()
}

// Match selects the requests that a reply is meant for. It must not call the Server.
type Match func(Request) bool

// Any matches every request.
func Any(Request) bool { return true }

// Contains matches a request that has text in its system prompt or in any message.
func Contains(text string) Match {
	return func(r Request) bool { return strings.Contains(r.Text(), text) }
}

// OpensWith matches a request whose first message contains text. That tells a subagent, whose task
// opens its conversation, from the main loop, which has the same task in a later tool call.
func OpensWith(text string) Match {
	return func(r Request) bool {
		return len(r.Messages) > 0 && strings.Contains(r.Messages[0].Content.Text(), text)
	}
}

// Offers matches a request that offers the named tool.
func Offers(tool string) Match {
	return func(r Request) bool {
		return slices.ContainsFunc(r.Tools, func(t Tool) bool { return t.Name == tool })
	}
}
