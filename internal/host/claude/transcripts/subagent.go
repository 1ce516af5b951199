package transcripts

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host"
)

type subagentMeta struct {
	Description string `json:"description"`
}

type subagentLine struct {
	Type     string `json:"type"`
	APIError bool   `json:"isApiErrorMessage"`
	Message  struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
			Name string `json:"name"`
		} `json:"content"`
	} `json:"message"`
}

// ReadSubagent reads a subagent's transcript and the description beside it. Both are written late and
// may be missing or cut short, so it returns whatever they hold so far.
func ReadSubagent(e *host.Event) (w host.SubagentWork) {
	usual := filepath.Join(strings.TrimSuffix(e.Transcript, ".jsonl"), "subagents", filepath.Base("agent-"+e.Subagent.ID))
	stem := cmp.Or(strings.TrimSuffix(e.Subagent.Transcript, ".jsonl"), usual)
	decodeEach(stem+".meta.json", func(m *subagentMeta) { w.Task = m.Description })
	decodeEach(stem+".jsonl", func(l *subagentLine) {
		if l.Type != "assistant" {
			return
		}
		w.Answer, w.Failed = "", l.APIError
		for _, block := range l.Message.Content {
			w.Answer += block.Text
			if block.Type == "tool_use" && !slices.Contains(w.Tools, block.Name) {
				w.Tools = append(w.Tools, block.Name)
			}
		}
	})
	return w
}

// decodeEach passes visit the JSON values of a regular file, up to the first that is not whole. A
// field of another type stays empty.
func decodeEach[T any](path string, visit func(*T)) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	for dec := json.NewDecoder(f); ; {
		var v T
		err := dec.Decode(&v)
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
			return
		}
		visit(&v)
	}
}
