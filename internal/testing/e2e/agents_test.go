//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/mockapi"
	"daybook/internal/testing/sandbox"
	"daybook/projections/agents"
)

const subagentPrompt = "Wait for the tide, and say when it turned."

// delegate runs a session that hands one task to a subagent, and returns that subagent's run.
func (h *host) delegate(background bool) agents.Run {
	h.t.Helper()
	const prompt = "have someone watch the tide"
	h.Run("daybook", "install")
	h.api.Once(mockapi.OpensWith(prompt), mockapi.Use("Agent", fmt.Sprintf(
		`{"description":"Watch the tide","prompt":%q,"subagent_type":"general-purpose","run_in_background":%t}`, subagentPrompt, background)))
	session := h.ask(prompt, "--allowedTools", "Bash(sleep:*)")

	h.Run("daybook", "wait")
	runs := sandbox.JSON[agents.Summary](h.Sandbox, "agents", "status", "--session", session.ID).Runs
	require.Len(h.t, runs, 1)
	assert.Equal(h.t, "general-purpose", runs[0].Agent)
	assert.Equal(h.t, "Watch the tide", runs[0].Task)
	return runs[0]
}

func TestARealSubagentAppearsWithItsDuration(t *testing.T) {
	for _, background := range []bool{false, true} {
		t.Run(fmt.Sprint("background=", background), func(t *testing.T) {
			h := newHost(t)
			h.Link("sleep", "bash")
			h.api.Once(mockapi.OpensWith(subagentPrompt), mockapi.Use("Bash", `{"command":"sleep 1"}`), mockapi.Say("At noon."))

			run := h.delegate(background)

			assert.Equal(t, agents.Completed, run.Status)
			assert.Equal(t, "At noon.", run.Message)
			assert.Equal(t, []string{"Bash"}, run.Tools)
			assert.GreaterOrEqual(t, run.Seconds, 1.0)
		})
	}
}

func TestARealSubagentThatTheAPIRefusesHasFailed(t *testing.T) {
	h := newHost(t)
	h.api.Always(mockapi.OpensWith(subagentPrompt), mockapi.Fail(400))

	run := h.delegate(false)

	assert.Equal(t, agents.Failed, run.Status)
	assert.Contains(t, run.Message, "API Error: 400")
}
