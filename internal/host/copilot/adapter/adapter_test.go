package adapter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/copilot/sample"
	"daybook/internal/host/hosttest"
	"daybook/internal/project"
)

func TestSuite(t *testing.T) {
	hosttest.Run(t, Copilot{}, hosttest.Fixtures{
		Payload: sample.Payload,
		Heard:   heard,
		Transcript: func(t *testing.T, home, cwd, session, said, injected, answer string) string {
			path := filepath.Join(home, ".copilot/session-state", session, "events.jsonl")
			write(t, path, sample.Transcript(session, cwd, said, injected, answer))
			return path
		},
	})
}

func heard(t *testing.T, output []byte) (r host.Reply) {
	for text := range bytes.Lines(output) {
		var line struct {
			Type, Message, AdditionalContext, PermissionDecisionReason string
			PermissionDecision, Behavior                               host.Decision
		}
		require.NoError(t, json.Unmarshal(text, &line))
		if line.Type == "progress" {
			r.Message = line.Message
			continue
		}
		r.Context, r.Decision, r.Reason = line.AdditionalContext, cmp.Or(line.PermissionDecision, line.Behavior), line.PermissionDecisionReason
	}
	return r
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestInstructionsHasEachFileOnce(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	write(t, filepath.Join(home, "copilot-instructions.md"), "mine")
	write(t, filepath.Join(root, "AGENTS.md"), "ours")
	write(t, filepath.Join(root, "other/AGENTS.md"), "elsewhere")
	require.NoError(t, os.Symlink("AGENTS.md", filepath.Join(root, "CLAUDE.md")))

	var texts []string
	for _, file := range (Copilot{}).Instructions(project.Project{Worktree: root, Launch: root}, host.Login{"COPILOT_HOME=" + home}) {
		texts = append(texts, file.Text)
	}
	assert.Equal(t, []string{"mine", "ours"}, texts)
}
