//go:build unix

package acceptance

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

const prompt = `{"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": "Do we store orders in PostgreSQL?"}`

// hookEnds requires that the hook exits 0 by itself although its input is never closed, and returns
// what it printed. The bound is far above the hook's deadline, so that load cannot fail a test.
func hookEnds(t *testing.T, s *sandbox.Sandbox, input string) string {
	t.Helper()
	var out strings.Builder
	cmd := s.Command("daybook-hook")
	cmd.Stdout = &out
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(12*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_, _ = io.WriteString(stdin, input) // it may leave before it has read all
	require.NoError(t, cmd.Wait())
	return out.String()
}

func TestHookOutlastsFrozenService(t *testing.T) {
	s := newSandbox(t)
	save(s, "Store orders in PostgreSQL")
	require.NoError(t, syscall.Kill(servicePID(s), syscall.SIGSTOP))
	thaw := func() { assert.NoError(t, syscall.Kill(servicePID(s), syscall.SIGCONT)) }
	defer thaw()
	for _, input := range []string{prompt, `{"hook_event_name": "SessionStart"}`, `{"hook_event_name": "Stop"}`} {
		assert.NotContains(t, hookEnds(t, s, input), "additionalContext")
	}
	thaw()
	out := s.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "two", Prompt: "Do we store orders in PostgreSQL?"})
	require.NotNil(t, out.Specific)
	assert.Contains(t, out.Specific.AdditionalContext, "Store orders in PostgreSQL")
}

func TestHookSurvivesBadInput(t *testing.T) {
	s := newSandbox(t)
	for _, input := range []string{
		"", "\x00\xff garbage", `{"hook_event_name": "UserPr`, `[]`, strings.Repeat("[", 1<<20),
		`{"hook_event_name": "UserPromptSubmit", "cwd": "` + s.Path("missing") + `"}`,
	} {
		assert.Empty(t, hookEnds(t, s, input))
	}
	assert.NoDirExists(t, journalDir(s))
}

func TestHookAnswersWithoutEndOfInput(t *testing.T) {
	s := newSandbox(t)
	save(s, "Store orders in PostgreSQL")
	s.Env = append(s.Env, sandbox.HookSlack)
	assert.Contains(t, hookEnds(t, s, prompt), "Store orders in PostgreSQL")
}

func TestHookInReadOnlyProject(t *testing.T) {
	s := newSandbox(t)
	if os.Geteuid() == 0 { // whom permissions do not stop
		s.Write(journalDir(s), "")
	}
	for _, dir := range []string{s.Project, s.Path(".git")} {
		require.NoError(t, os.Chmod(dir, 0o500))
		defer func() { assert.NoError(t, os.Chmod(dir, 0o700)) }()
	}
	assert.Empty(t, hookEnds(t, s, prompt))
	told := s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "one"}).SystemMessage
	assert.Contains(t, told, "memories are not being recalled")
}
