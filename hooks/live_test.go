package hooks_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// asAgent returns the chat as the agent's own shell sees it.
func (c chat) asAgent() chat {
	shell := *c.Sandbox
	shell.Env = append(slices.Clone(c.Env), "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+c.session)
	c.Sandbox = &shell
	return c
}

// summarise saves the session's summary, and returns what became of it.
func (c chat) summarise(goal string) api.Written {
	c.t.Helper()
	c.Write("summary.json", fmt.Sprintf(`{"category": "session_summary", "title": %q,
		"content": {"goal": %[1]q, "outcome": "success", "completed": [], "next_actions": []}}`, goal))
	return sandbox.JSON[api.Written](c.asAgent().Sandbox, "save", "summary.json")
}

// longSession returns a live session whose summary is the oldest, and is one more than the limit allows.
func longSession(t *testing.T) chat {
	c := newChat(t)
	c.set("categories.session_summary.max_retained", "1")
	c.start("startup")
	c.summarise("Rework billing")
	c.another().summarise("Fix the printer")
	return c
}

func (c chat) retired() string {
	c.t.Helper()
	c.Run("daybook", "wait")
	return c.Run("daybook", "list", "--status", "retired")
}

func (c chat) stopService() { c.Run("daybook", "stop") }

func (c chat) killService() {
	c.t.Helper()
	dir := c.Path(".git/daybook")
	service, err := os.FindProcess(client.ReadInfo(dir).PID)
	require.NoError(c.t, err)
	require.NoError(c.t, service.Kill())
	require.Eventually(c.t, func() bool { return !client.Running(dir) }, time.Minute, 10*time.Millisecond)
}

func TestWhatIsKnownOfASessionOutlivesTheService(t *testing.T) {
	for name, end := range map[string]func(chat){"stopped": chat.stopService, "killed": chat.killService} {
		t.Run(name, func(t *testing.T) {
			c := longSession(t)
			end(c)
			assert.NotContains(t, c.retired(), "rework-billing")
			assert.Equal(t, "updated", c.summarise("Rework billing and tax").Status)

			prompt := hookapi.Input{Event: hookapi.UserPromptSubmit, Session: c.session, Prompt: "hello"}
			assert.Contains(t, c.Hook(prompt).SystemMessage, "Claude saved session_summary/rework-billing")
			end(c)
			assert.Empty(t, c.Hook(prompt).SystemMessage, "the user hears of a write once")
		})
	}
}

func TestASessionThatIsOverStaysOverAfterARestart(t *testing.T) {
	for name, end := range map[string]func(chat){
		"ended":  func(c chat) { c.send(hookapi.Input{Event: hookapi.SessionEnd}) },
		"silent": func(c chat) { c.SetClock(sandbox.Epoch.Add(2 * time.Hour)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := longSession(t)
			end(c)
			c.stopService()
			assert.Contains(t, c.retired(), "rework-billing")
		})
	}
}
