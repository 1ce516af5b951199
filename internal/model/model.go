// Package model asks a language model one question, through Anthropic's API with a dedicated key. A
// host's drafter takes the same questions. The package also keeps the user's daily budget.
//
// A call ends when its context does, and never reads a credential from this process's environment.
package model

import (
	"encoding/json"
	"strings"
)

// MaxReply bounds what is read of a reply, in bytes.
const MaxReply = 4 << 20

// A Question is one prompt. The caller has redacted it.
type Question struct {
	Model     string // haiku, sonnet, opus, or a model's full name
	System    string
	Prompt    string
	Schema    string // of the JSON that is wanted; not every client can enforce it
	MaxTokens int    // of the answer, without any thinking before it; only the API takes it
}

// SystemWithSchema returns the instructions for a client that cannot enforce the schema.
func (q Question) SystemWithSchema() string {
	return q.System + "\n\nAnswer with one JSON object and nothing else. Its JSON Schema is:\n" + q.Schema + "\n"
}

// An Answer is what a model said and what that cost. A call that fails may still have a cost.
type Answer struct {
	Text  string
	Model string
	USD   float64
}

// Decode reads the text of a JSON answer, which a model may have fenced.
func Decode[T any](text string, v *T) error {
	return json.Unmarshal([]byte(strings.TrimPrefix(strings.Trim(text, "` \n"), "json")), v)
}
