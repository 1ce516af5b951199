package adapter

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/codex/sample"
	"daybook/internal/host/hosttest"
)

func TestHost(t *testing.T) {
	hosttest.Run(t, Codex{}, hosttest.Fixtures{Payload: sample.Payload, Heard: heard, Transcript: writeTranscript})
}

// heard is as strict as the client, which drops an answer for one member that it does not know.
func heard(t *testing.T, output []byte) host.Reply {
	t.Helper()
	var out struct {
		SystemMessage      string
		HookSpecificOutput struct {
			HookEventName, AdditionalContext, PermissionDecisionReason string

			PermissionDecision host.Decision
			UpdatedInput       json.RawMessage
			Decision           struct{ Behavior host.Decision }
		}
	}
	dec := json.NewDecoder(bytes.NewReader(output))
	dec.DisallowUnknownFields()
	require.NoError(t, dec.Decode(&out))
	specific := out.HookSpecificOutput
	return host.Reply{
		Message: out.SystemMessage, Context: specific.AdditionalContext,
		Decision: specific.PermissionDecision + specific.Decision.Behavior, Reason: specific.PermissionDecisionReason,
	}
}

func writeTranscript(t *testing.T, home, cwd, session, said, injected, answer string) string {
	t.Helper()
	path := filepath.Join(home, ".codex/sessions/2026/12/26", "rollout-2026-12-26T08-44-21-"+session+".jsonl")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(sample.Transcript(session, cwd, said, injected, answer)), 0o600))
	return path
}
