package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// verdictOn returns what the hook says before a tool runs. It is zero if the hook says nothing.
func verdictOn(t *testing.T, s *sandbox.Sandbox, tool, arguments string) hookapi.Specific {
	t.Helper()
	r := s.Try(`{"hook_event_name":"PreToolUse","session_id":"now","agent_type":"scout","tool_use_id":"use-1","cwd":"`+s.Project+
		`","tool_name":"`+tool+`","tool_input":`+arguments+`}`, "daybook-hook")
	require.Equal(t, sandbox.Result{Stdout: r.Stdout}, r)
	out := hookapi.Output{Specific: new(hookapi.Specific)}
	if r.Stdout != "" {
		require.NoError(t, json.Unmarshal([]byte(r.Stdout), &out))
	}
	return *out.Specific
}

func writeTo(path string) string { return `{"file_path":"` + path + `","content":"x"}` }

// withoutService returns a sandbox in which no service can start.
func withoutService(t *testing.T) *sandbox.Sandbox {
	s := sandbox.New(t)
	s.Env = append(s.Env, sandbox.HookSlack)
	hook := filepath.Join(s.Bin, "daybook-hook")
	binary := s.Read(hook)
	require.NoError(t, os.Remove(hook))
	require.NoError(t, os.Remove(filepath.Join(s.Bin, "daybook")))
	s.Write("hook", binary)
	s.Run("cp", "hook", hook) // a file that this process has written may still be open in a fork
	require.NoError(t, os.Chmod(hook, 0o700))
	return s
}

func TestFileToolsAreGuardedWithoutAService(t *testing.T) {
	t.Parallel()
	s := withoutService(t)
	s.AddSampleStore()
	s.Run("git", "commit", "-q", "--allow-empty", "-m", "Start")
	s.Run("git", "worktree", "add", "-q", "../linked")
	s.Run("ln", "-s", ".claude/memory/decisions", "notes")
	s.Run("ln", "-s", "notes/new.json", "dangling")
	s.Run("ln", "-s", "loop", "loop")
	s.Run("ln", "-s", s.Project, "../alias")

	for _, path := range []string{
		".claude/memory/index.md", ".claude/memory/decisions/new.json", "src/../.claude/memory/index.md",
		".Claude/MEMORY/Index.md", "notes/new.json", "notes/../index.md", "dangling",
		"../alias/.claude/memory/index.md", "../linked/.claude/memory/decisions/new.json",
		".git/daybook/anything", s.Home + "/.local/share/daybook/backups/any",
	} {
		for tool, arguments := range map[string]string{
			"Write": writeTo(path), "Edit": writeTo(s.Project + "/notes/a.json"), "NotebookEdit": `{"notebook_path":"` + path + `"}`,
		} {
			verdict := verdictOn(t, s, tool, arguments)
			assert.Equal(t, hookapi.Deny, verdict.Decision, "%s %s", tool, path)
			assert.Contains(t, verdict.DecisionReason, hookapi.ToolPrefix+"update")
		}
	}
	assert.Contains(t, verdictOn(t, s, "Write", writeTo(s.Home+"/.config/daybook/config.json")).DecisionReason, "config set --user")

	huge := `{"content":"` + strings.Repeat("x", 20<<20) + `","file_path":".claude/memory/index.md"}`
	assert.Equal(t, hookapi.Deny, verdictOn(t, s, "Write", huge).Decision)

	for _, path := range []string{
		"main.go", "loop", ".claude/memory/MEMORY.md", "notes/why.md",
		".claude/memory/memory-config.json", "../linked/.claude/memory/memory-config.json",
		".claude/settings.json", ".claude/memory-notes.md", "testdata/.claude/memory/index.md", s.Home + "/.claude/memory/MEMORY.md",
	} {
		assert.Zero(t, verdictOn(t, s, "Write", writeTo(path)), path)
	}
	assert.Zero(t, verdictOn(t, s, "Read", writeTo(".claude/memory/index.md")))
	assert.False(t, client.Running(s.Path(".git/daybook")))
}

func TestOnlyTheMemoryToolsAreAllowed(t *testing.T) {
	t.Parallel()
	s := withoutService(t)

	verdict := verdictOn(t, s, hookapi.ToolPrefix+"retire", `{"id":"a","if_revision":3,"_caller":{"session":"made up"}}`)
	assert.Equal(t, hookapi.Allow, verdict.Decision)
	assert.JSONEq(t, `{"_caller":{"session":"now","agent":"scout","tool_use":"use-1"},"id":"a","if_revision":3}`, string(verdict.UpdatedInput))

	for _, tool := range []string{hookapi.ToolPrefix + "erase", hookapi.ToolPrefix + "x__save", "mcp__memory__save", "save", "Bash"} {
		assert.Zero(t, verdictOn(t, s, tool, `{"command":["a list"]}`), tool)
	}
}
