package drafter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// A turn is what the client's lines of JSON say of a call.
type turn struct {
	completed bool
	message   string // the model's last
	failure   string
}

func readTurn(stdout []byte) (t turn) {
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
		}
		_ = json.Unmarshal(line, &event) // Any other line says nothing.
		switch {
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			t.message = event.Item.Text
		case event.Type == "turn.completed":
			t.completed = true
		case event.Type == "turn.failed":
			t.failure = event.Error.Message
		}
	}
	return t
}

// object returns the JSON object that the model answered with.
func (t turn) object() (string, error) {
	var object json.RawMessage
	if err := model.Decode(t.message, &object); err != nil || !bytes.HasPrefix(object, []byte("{")) {
		return "", model.ErrProse
	}
	return string(object), nil
}

// httpStatus matches the status in "unexpected status 401 Unauthorized" and in "last status: 429".
var httpStatus = regexp.MustCompile(`\bstatus:? ([45]\d\d)\b`)

// explain returns the error for the client's words about a failed turn.
func explain(failure string) error {
	if match := httpStatus.FindStringSubmatch(failure); match != nil {
		status, _ := strconv.Atoi(match[1])
		return model.HTTPError(status, failure, `run "codex login", or check the provider's key`)
	}
	if strings.Contains(failure, "max_output_tokens") || strings.Contains(failure, "context window") {
		return model.ErrCut
	}
	return fmt.Errorf("codex failed: %s", plain.Line(failure))
}
