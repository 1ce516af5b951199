package mockapi

import (
	"fmt"
	"net/http"
	"slices"
)

// deltaRunes is small so that clients have to join deltas, as they do with the real API.
const deltaRunes = 16

// writeStream sends m as the API's server-sent events.
func writeStream(w http.ResponseWriter, m message) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", event, event, fields)
	}

	start := m
	start.Content, start.StopReason, start.Usage.OutputTokens = Content{}, nil, 0
	send("message_start", fmt.Sprintf(`,"message":%s`, encode(start)))
	for i, block := range m.Content {
		empty, delta, whole := `{"type":"text","text":""}`, `"type":"text_delta","text"`, block.Text
		if block.Type == "tool_use" {
			delta, whole = `"type":"input_json_delta","partial_json"`, string(block.Input)
			block.Input = []byte("{}")
			empty = string(encode(block))
		}
		send("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, i, empty))
		for part := range slices.Chunk([]rune(whole), deltaRunes) {
			send("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":{%s:%s}`, i, delta, encode(string(part))))
		}
		send("content_block_stop", fmt.Sprintf(`,"index":%d`, i))
	}
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%s,"stop_sequence":null},"usage":%s`,
		encode(m.StopReason), encode(m.Usage)))
	send("message_stop", "")
}
