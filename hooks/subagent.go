package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/api/hookapi"
)

// subagentWork is what Claude Code's files say of one subagent.
type subagentWork struct {
	task   string   // as the call that launched it describes it
	tools  []string // in the order of their first use
	answer string   // the last thing it said
	failed bool     // that was an error of the API
}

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

// readSubagent reads a subagent's transcript and the description beside it. Both are written late and
// may be missing or cut short, so it returns whatever they hold so far.
func readSubagent(in *hookapi.Input) (w subagentWork) {
	usual := filepath.Join(strings.TrimSuffix(in.Transcript, ".jsonl"), "subagents", filepath.Base("agent-"+in.AgentID))
	stem := cmp.Or(strings.TrimSuffix(in.AgentTranscript, ".jsonl"), usual)
	decodeEach(stem+".meta.json", func(m *subagentMeta) { w.task = m.Description })
	decodeEach(stem+".jsonl", func(l *subagentLine) {
		if l.Type != "assistant" {
			return
		}
		w.answer, w.failed = "", l.APIError
		for _, block := range l.Message.Content {
			if w.answer += block.Text; block.Type == "tool_use" && !slices.Contains(w.tools, block.Name) {
				w.tools = append(w.tools, block.Name)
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
