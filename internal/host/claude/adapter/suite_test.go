package adapter_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/claude/adapter"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/host/claude/sample"
	"daybook/internal/host/hosttest"
)

func TestSuite(t *testing.T) {
	hosttest.Run(t, adapter.Claude{}, hosttest.Fixtures{Payload: sample.Payload, Heard: heard, Transcript: writeTranscript})
}

func heard(t *testing.T, output []byte) host.Reply {
	out := hookapi.Output{Specific: &hookapi.Specific{}}
	require.NoError(t, json.Unmarshal(output, &out))
	return host.Reply{
		Message: out.SystemMessage, Context: out.Specific.AdditionalContext,
		Decision: host.Decision(out.Specific.Decision), Reason: out.Specific.DecisionReason,
	}
}

func writeTranscript(t *testing.T, home, cwd, session, said, injected, answer string) string {
	path := filepath.Join(home, ".claude", "projects", "some-folder", session+".jsonl")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `{"type":"user","cwd":%q,"message":{"role":"user","content":%q}}
{"type":"attachment","attachment":{"type":"hook_additional_context","content":[%q]}}
{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%q}]}}
`, cwd, said, injected, answer), 0o600))
	return path
}
