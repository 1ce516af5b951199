//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/mockapi"
)

// These tests record when the client shows the model a hook's answer to a shell command. They decide
// whether context can warn of a command, or only a denial can.

const (
	// countedCommand adds a line to a file each time that it runs.
	countedCommand = `{"command":"echo ran >> runs; echo the command has finished"}`
	shellRule      = "Always run the linter first."
)

// answerFirstCommand sets up a hook that gives one answer to the first shell command, and none to the others.
func (h *host) answerFirstCommand(fields string) {
	h.Link("bash")
	h.Write("hook.sh", fmt.Sprintf(`[ -e answered ] && exit
: > answered
echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse",%s}}'
`, fields))
	h.Write(".claude/settings.json",
		`{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"bash","args":["hook.sh"]}]}]}}`)
}

func TestContextForACommandArrivesOnlyWithItsResult(t *testing.T) {
	h := newHost(t)
	h.answerFirstCommand(fmt.Sprintf(`"additionalContext":%q`, shellRule))
	h.api.Once(mockapi.Offers("Bash"), mockapi.Use("Bash", countedCommand))

	h.ask("have a go", "--allowedTools", "Bash")

	requests := h.api.Requests(mockapi.Offers("Bash"))
	require.Len(t, requests, 2, "the model is not asked between the hook and the command")
	assert.NotContains(t, requests[0].Text(), shellRule)
	assert.Contains(t, requests[1].Text(), shellRule)
	assert.Equal(t, "ran\n", h.Read("runs"))
}

func TestADeniedCommandRunsWhenItIsTriedAgain(t *testing.T) {
	const context = "The linter is called vet."
	h := newHost(t)
	h.answerFirstCommand(fmt.Sprintf(`"permissionDecision":"deny","permissionDecisionReason":%q,"additionalContext":%q`, shellRule, context))
	h.api.Once(mockapi.Offers("Bash"), mockapi.Use("Bash", countedCommand), mockapi.Use("Bash", countedCommand))

	h.ask("have a go", "--allowedTools", "Bash")

	requests := h.api.Requests(mockapi.Offers("Bash"))
	require.Len(t, requests, 3)
	assert.Contains(t, requests[1].Text(), shellRule)
	assert.Contains(t, requests[1].Text(), context)
	assert.Equal(t, "ran\n", h.Read("runs"), "only the second try ran")
}
