package mockapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
)

// StructuredOutput is the tool through which "claude -p --json-schema" expects its answer.
const StructuredOutput = "StructuredOutput"

// Reply is what the model answers. It is streamed if the request asks for that.
type Reply struct {
	Text  string
	Calls []Call

	// Status, if set, makes the reply an API error with this HTTP status and Text as its message.
	Status int
	// Header is added to the response, for Retry-After and the like.
	Header http.Header
	// Until, if set, stalls the reply until the channel is closed, the client gives up or the test
	// ends. The request is on record meanwhile.
	Until <-chan struct{}
	// Usage, if set, replaces the estimate of four bytes a token.
	Usage Usage
}

// Call is a call of a tool by the model.
type Call struct {
	Tool  string
	Input string // a JSON object; empty means {}
}

// Usage is the tokens that a reply is billed for.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Say returns a reply in prose that ends the turn.
func Say(text string) Reply { return Reply{Text: text} }

// Use returns a reply that calls one tool with a JSON object.
func Use(tool, input string) Reply { return Reply{Calls: []Call{{tool, input}}} }

// Fail returns the API's error for an HTTP status.
func Fail(status int) Reply { return Reply{Status: status, Text: "scripted failure"} }

// Stall returns a reply that never comes.
func Stall() Reply { return Reply{Until: make(chan struct{})} }

// message is a successful response of the API.
type message struct {
	ID           string  `json:"id"`
	Type         string  `json:"type"`
	Role         string  `json:"role"`
	Model        string  `json:"model"`
	Content      Content `json:"content"`
	StopReason   *string `json:"stop_reason"`
	StopSequence *string `json:"stop_sequence"`
	Usage        Usage   `json:"usage"`
}

// message answers req. Claude Code merges messages and tool calls that share an id, also those of a
// resumed session, so every id is derived from one that is unique.
func (r Reply) message(req Request, unique string) message {
	m := message{ID: "msg_" + unique, Type: "message", Role: "assistant", Model: req.Model, Content: Content{}}
	m.StopReason = new("end_turn")
	if r.Text != "" {
		m.Content = append(m.Content, Block{Type: "text", Text: r.Text})
	}
	for i, call := range r.Calls {
		id, input := fmt.Sprintf("toolu_%s_%d", unique, i), json.RawMessage(cmp.Or(call.Input, "{}"))
		m.Content = append(m.Content, Block{Type: "tool_use", ID: id, Name: call.Tool, Input: input})
		m.StopReason = new("tool_use")
	}
	m.Usage = cmp.Or(r.Usage, Usage{tokens(len(req.Body)), tokens(len(m.Content.Text()))})
	return m
}

func tokens(bytes int) int { return bytes/4 + 1 }

var errorTypes = map[int]string{
	http.StatusBadRequest:            "invalid_request_error",
	http.StatusUnauthorized:          "authentication_error",
	http.StatusForbidden:             "permission_error",
	http.StatusNotFound:              "not_found_error",
	http.StatusRequestEntityTooLarge: "request_too_large",
	http.StatusTooManyRequests:       "rate_limit_error",
	529:                              "overloaded_error",
}

func writeError(w http.ResponseWriter, status int, text string) {
	kind := cmp.Or(errorTypes[status], "api_error")
	writeJSON(w, status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s}}`, kind, encode(text)))
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

// encode returns v as JSON. That cannot fail, since tool inputs are checked when they are scripted.
func encode[T string | *string | Block | Usage | message](v T) []byte {
	data, _ := json.Marshal(v)
	return data
}
