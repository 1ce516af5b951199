package adapter

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/gemini/sample"
	"daybook/internal/host/hosttest"
)

func TestSuite(t *testing.T) {
	hosttest.Run(t, Gemini{}, hosttest.Fixtures{Payload: sample.Payload, Heard: heard, Transcript: writeTranscript})
}

func heard(t *testing.T, output []byte) host.Reply {
	t.Helper()
	var out struct {
		SystemMessage, Reason string
		Decision              host.Decision
		HookSpecificOutput    struct{ AdditionalContext string }
	}
	require.NoError(t, json.Unmarshal(output, &out))
	return host.Reply{Context: out.HookSpecificOutput.AdditionalContext, Message: out.SystemMessage, Decision: out.Decision, Reason: out.Reason}
}

func writeTranscript(t *testing.T, home, cwd, session, said, injected, answer string) string {
	t.Helper()
	dir := filepath.Join(home, ".gemini/tmp/shop")
	path := filepath.Join(dir, "chats/session-2026-12-26T08-44-"+session[:8]+".jsonl")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".project_root"), []byte(cwd), 0o600))
	require.NoError(t, os.WriteFile(path, []byte(sample.Transcript(session, said, injected, answer)), 0o600))
	return path
}
