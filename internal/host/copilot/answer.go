package copilot

import (
	"bytes"
	"encoding/json"
	"slices"

	"daybook/internal/host"
)

// lastAnswer returns what the main agent said last. The hook at the end of a turn is not told, but the client has
// put it into the transcript by then.
func lastAnswer(transcript string) string {
	for _, data := range slices.Backward(bytes.Split(host.Tail(transcript, 256<<10), []byte("\n"))) {
		var line struct {
			Agent string `json:"agentId"`
			Data  struct {
				Content string `json:"content"`
			} `json:"data"`
		}
		if bytes.HasPrefix(data, []byte(`{"type":"assistant.message"`)) && json.Unmarshal(data, &line) == nil && line.Agent == "" {
			return line.Data.Content
		}
	}
	return ""
}
