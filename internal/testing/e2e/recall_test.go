//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
)

// A question, the memory of the sample store that answers it, and the answer, which is in that
// memory's body and not in its title.
const (
	rateQuestion = "how many requests per minute does the Northfreight API allow?"
	rateMemory   = "northfreight-api-allows-120-requests-per-minute"
	rateLimit    = "At most 120 requests per minute per account"
)

func TestTheModelGetsTheMemoryThatFitsThePrompt(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	h.Run("daybook", "install")
	h.Run("daybook", "config", "set", "retrieval.briefing.enabled", "false")

	recalled := h.ask(rateQuestion).recalled()
	assert.Contains(t, recalled, rateLimit)
	assert.NotContains(t, recalled, "203 dpi", "a memory about something else")

	assert.Empty(t, h.ask("compose a haiku about autumn leaves").recalled())
}

func TestASavedMemoryArrivesUntilItIsRetired(t *testing.T) {
	const (
		decision = "Invoice totals are rounded half to even, because the auditors require it"
		question = "how are invoice totals rounded?"
	)
	h := newHost(t)
	h.Run("daybook", "install")

	saved := sandbox.JSON[struct{ ID string }](h.Sandbox, "save", "-c", "decision", decision)
	require.Contains(t, h.ask(question).recalled(), "rounded half to even")

	h.Run("daybook", "retire", saved.ID)
	assert.NotContains(t, h.ask(question).seen, "half to even")
}
