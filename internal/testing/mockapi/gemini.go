package mockapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A geminiTurn is one turn of a conversation in Google's Gemini API.
type geminiTurn struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text string `json:"text,omitempty"`
	Call struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"args"`
	} `json:"functionCall,omitzero"`
	Result struct {
		Response struct{ Output, Error string } `json:"response"`
	} `json:"functionResponse,omitzero"`
}

func (t geminiTurn) content() (c Content) {
	for _, part := range t.Parts {
		c = append(c, Block{Text: part.Text + part.Result.Response.Output + part.Result.Response.Error, Input: part.Call.Arguments})
	}
	return c
}

// serveGemini answers a call of the Gemini API from the same script as one of the Messages API.
func (s *Server) serveGemini(w http.ResponseWriter, r *http.Request) {
	req, err := readGeminiRequest(r)
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	reply := s.take(req)
	if !s.await(r, reply) {
		return
	}
	switch {
	case reply.Status != 0:
		writeJSON(w, reply.Status, fmt.Sprintf(`{"error":{"code":%d,"message":%s}}`, reply.Status, encode(reply.Text)))
	case req.Stream:
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", reply.geminiResponse())
	default:
		writeJSON(w, http.StatusOK, reply.geminiResponse())
	}
}

func readGeminiRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var sent struct {
		SystemInstruction geminiTurn
		Contents          []geminiTurn
		Tools             []struct{ FunctionDeclarations []Tool }
	}
	err = json.Unmarshal(body, &sent)
	model, method, _ := strings.Cut(r.PathValue("call"), ":")
	req := Request{Model: model, System: sent.SystemInstruction.content(), Stream: method == "streamGenerateContent", Header: r.Header, Body: body}
	for _, turn := range sent.Contents {
		req.Messages = append(req.Messages, Message{Role: turn.Role, Content: turn.content()})
	}
	for _, group := range sent.Tools {
		req.Tools = append(req.Tools, group.FunctionDeclarations...)
	}
	return req, err
}

func (r Reply) geminiResponse() string {
	turn := geminiTurn{Role: "model"}
	if r.Text != "" {
		turn.Parts = append(turn.Parts, geminiPart{Text: r.Text})
	}
	for _, call := range r.Calls {
		var part geminiPart
		part.Call.Name, part.Call.Arguments = call.Tool, json.RawMessage(cmp.Or(call.Input, "{}"))
		turn.Parts = append(turn.Parts, part)
	}
	content, _ := json.Marshal(turn) // Inputs are checked when they are scripted.
	return fmt.Sprintf(`{"candidates":[{"content":%s,"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":100}}`, content)
}
