package mockapi

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// scriptTool is the tool from whose JavaScript the current models of Codex CLI call most others.
const scriptTool = "exec"

// Script returns a reply that runs JavaScript, in OpenAI's Responses API.
func Script(code string) Reply { return Use(scriptTool, string(encode(code))) }

// A responsesItem is a part of a conversation in the Responses API: a message, a call, its output or a list of tools.
type responsesItem struct {
	Type      string          `json:"type"`
	ID        string          `json:"id,omitempty"`
	Role      string          `json:"role,omitempty"`
	Content   Content         `json:"content,omitempty"`
	Call      string          `json:"call_id,omitempty"`
	Namespace string          `json:"namespace,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     string          `json:"input,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Output    Content         `json:"output,omitempty"`
	Tools     []responsesItem `json:"tools,omitempty"`
}

// serveResponse answers a call of the Responses API from the same script as one of the Messages API.
func (s *Server) serveResponse(w http.ResponseWriter, r *http.Request) {
	req, err := readResponsesRequest(r)
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	reply := s.take(req)
	if !s.await(r, reply) {
		return
	}
	if reply.Status != 0 {
		writeError(w, reply.Status, reply.Text)
		return
	}
	unique := rand.Text()
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"type":"response.created","response":{"id":"resp_%s"}}`+"\n\n", unique)
	for _, item := range reply.responsesItems(unique) {
		data, _ := json.Marshal(item) // Texts always encode.
		fmt.Fprintf(w, `data: {"type":"response.output_item.done","item":%s}`+"\n\n", data)
	}
	fmt.Fprintf(w, `data: {"type":"response.completed","response":{"id":"resp_%s"}}`+"\n\n", unique)
}

func readResponsesRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var sent struct {
		Model        string          `json:"model"`
		Instructions Content         `json:"instructions"`
		Input        []responsesItem `json:"input"`
		Tools        []responsesItem `json:"tools"`
	}
	err = json.Unmarshal(body, &sent)
	req := Request{Model: sent.Model, System: sent.Instructions, Tools: toolsIn(sent.Tools), Stream: true, Header: r.Header, Body: body}
	for _, item := range sent.Input {
		item.Content = append(item.Content, Block{Text: item.Input + item.Arguments, Content: item.Output})
		req.Messages = append(req.Messages, Message{Role: item.Role, Content: item.Content})
		req.Tools = append(req.Tools, toolsIn(item.Tools)...)
	}
	return req, err
}

// toolsIn returns the tools of a list, with those of its namespaces.
func toolsIn(list []responsesItem) (tools []Tool) {
	for _, item := range list {
		if item.Type != "namespace" {
			tools = append(tools, Tool{Name: cmp.Or(item.Name, item.Type)})
		}
		tools = append(tools, toolsIn(item.Tools)...)
	}
	return tools
}

// responsesItems spells a reply. A tool's name may follow its namespace and a dot.
func (r Reply) responsesItems(unique string) (items []responsesItem) {
	if r.Text != "" {
		items = append(items, responsesItem{Type: "message", ID: "msg_" + unique, Role: "assistant", Content: Content{{Type: "output_text", Text: r.Text}}})
	}
	for i, call := range r.Calls {
		item := responsesItem{Type: "function_call", Call: fmt.Sprintf("call_%s_%d", unique, i), Name: call.Tool, Arguments: cmp.Or(call.Input, "{}")}
		if namespace, name, found := strings.Cut(call.Tool, "."); found {
			item.Namespace, item.Name = namespace, name
		}
		if json.Unmarshal([]byte(call.Input), &item.Input) == nil { // The tool takes a text.
			item.Type, item.Arguments = "custom_tool_call", ""
		}
		items = append(items, item)
	}
	return items
}
