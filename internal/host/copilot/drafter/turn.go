package drafter

import (
	"bytes"
	"encoding/json"
	"fmt"

	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// A turn is what the client's lines of JSON say of a call.
type turn struct {
	message string // the model's last
	model   string
	failure error
}

func readTurn(stdout []byte) (t turn) {
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type string
			Data struct {
				Content, Model, Message, ErrorType string
				StatusCode                         int
			}
		}
		_ = json.Unmarshal(line, &event) // Any other line says nothing.
		switch data := event.Data; event.Type {
		case "assistant.message":
			t.message, t.model = data.Content, data.Model
		case "session.error":
			t.failure = explain(data.ErrorType, data.StatusCode, data.Message)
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

func explain(kind string, status int, message string) error {
	switch {
	case kind == "context_limit":
		return model.ErrCut
	case status != 0:
		return model.HTTPError(status, message, `run "copilot login", or check the provider's key`)
	}
	return fmt.Errorf("copilot failed: %s", plain.Line(message))
}
