package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/activity/logs"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
	"daybook/projections/agents"
)

func TestConcurrentAgentsKeepEveryRun(t *testing.T) {
	t.Parallel()
	const count = 64
	s := sandbox.New(t)
	for verb, want := range []agents.Status{agents.Running, agents.Completed} {
		var all sync.WaitGroup
		for i := range count {
			all.Go(func() {
				r := s.Try("", "daybook", "agents", []string{"start", "complete"}[verb], "worker", fmt.Sprint("part ", i))
				assert.Zero(t, r.Code, r.Stderr)
			})
		}
		all.Wait()

		summary := sandbox.JSON[agents.Summary](s, "agents", "status")
		require.Len(t, summary.Runs, count)
		tasks := map[string]bool{}
		for _, run := range summary.Runs {
			tasks[run.Task] = true
			assert.Equal(t, want, run.Status)
		}
		assert.Len(t, tasks, count)
	}
}

func TestAnAgentsTextStaysText(t *testing.T) {
	t.Parallel()
	const escapes = "all \x1b[2J\x1b]0;title\a\u009b31m\u202e done"
	token := "ghp_" + strings.Repeat("aB3xY9kQ7mZ2", 3)
	s := sandbox.New(t)
	s.Env = append(s.Env, sandbox.HookSlack)
	stop, err := json.Marshal(hookapi.Input{
		Event: hookapi.SubagentStop, Session: "s" + escapes, Cwd: s.Project, AgentID: "a1", AgentType: escapes,
		LastMessage: escapes + strings.Repeat(" x", 105) + " " + token, // where the excerpt ends
	})
	require.NoError(t, err)
	s.Try(string(stop), "daybook-hook")

	refused := s.Try("", "daybook", "agents", "start", escapes, escapes)
	assert.Contains(t, refused.Stderr, "the message has a control character")
	shown := refused.Stderr + s.Run("daybook", "agents", "status") + s.Run("daybook", "audit") + s.Run("daybook", "logs", "--level", "debug")
	assert.Contains(t, shown, "done x x")
	assert.False(t, strings.ContainsAny(shown, "\x1b\a\u009b\u202e"), "%q", shown)

	s.Run("daybook", "agents", "complete", "deployer", "Used "+token, "--session", "s")
	assert.NotContains(t, s.Run("daybook", "agents", "status", "--all", "--json"), "ghp_")
}

func TestAnAgentsNameAndMessageHaveTheirLimits(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	name, message := strings.Repeat("n", 255), strings.Repeat("é", 10_000)
	s.Run("daybook", "agents", "start", name, message)
	assert.Contains(t, s.Try("", "daybook", "agents", "start", name+"n", "m").Stderr, "1 to 255")
	assert.Contains(t, s.Try("", "daybook", "agents", "fail", name, message+"é").Stderr, "limit of 10000")

	runs := sandbox.JSON[agents.Summary](s, "agents", "status").Runs
	require.Len(t, runs, 1)
	assert.Equal(t, message, runs[0].Task)
}

func TestLogsFollowOutlivesTheService(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "search", "anything")
	follow := s.Command("daybook", "logs", "--follow", "--json")
	out, err := follow.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, follow.Start())
	defer func() {
		assert.NoError(t, follow.Process.Signal(os.Interrupt))
		assert.NoError(t, follow.Wait())
	}()
	lines := json.NewDecoder(out)
	next := func() string {
		var line logs.Line
		require.NoError(t, lines.Decode(&line))
		return line.Type
	}

	assert.Equal(t, "search.query", next())
	s.Run("daybook", "stop")
	s.Run("daybook", "save", "-c", "decision", "Use SQLite because it is small")
	assert.Equal(t, "save.complete", next())
}
