package codex

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"daybook/internal/host"
)

// A Header is what the first line of a transcript says of its session.
type Header struct {
	ID         string          `json:"id"`
	Cwd        string          `json:"cwd"`
	Originator string          `json:"originator"`
	Source     json.RawMessage `json:"source"` // a word, or an object for a thread that the client has started itself
	Provider   string          `json:"model_provider"`
	AgentPath  string          `json:"agent_path"` // of a subagent; it ends in the name of its task
}

// ReadHeader returns a transcript's header, and false if the file is no transcript of Codex CLI.
func ReadHeader(path string) (Header, bool) {
	const longest = 1 << 20
	f, _, ok := host.OpenRegular(path)
	if !ok {
		return Header{}, false
	}
	defer f.Close()
	data, _ := bufio.NewReader(io.LimitReader(f, longest)).ReadBytes('\n')
	// The model's instructions follow the fields above, and would take most of a hook's time to decode.
	if before, _, found := bytes.Cut(data, []byte(`,"base_instructions":`)); found {
		data = slices.Concat(before, []byte("}}"))
	}
	var line struct {
		Type    string `json:"type"`
		Payload Header `json:"payload"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &line)
	return line.Payload, err == nil && line.Type == "session_meta"
}

// Headless reports whether the session was started by "codex exec", which no person watches.
func (h Header) Headless() bool { return h.Originator == "codex_exec" || string(h.Source) == `"exec"` }

// Subagent reports whether the transcript is a subagent's, or that of other work that no person asked for.
func (h Header) Subagent() bool { return bytes.HasPrefix(h.Source, []byte("{")) }
