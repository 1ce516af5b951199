//go:build !windows

package cues_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

func TestAReversalThatTheModelNamesGoesToReview(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	contradictions := func() []api.Contradiction { return sandbox.JSON[api.LintResult](d.Sandbox, "review").Contradictions }
	d.save("Poll the carriers", "--cue", "fetch tracking data")
	d.save("Ship on Tuesdays", "--cue", "release this")
	d.save("Carriers push events")
	d.save("Carriers bill monthly")
	// The latest memory is the first. A model may name one that it was not shown.
	d.Write(d.home("answer"), `{"structured_output": {"memories": [
		{"number": 1, "cues": ["check the invoice"], "reverses": "ship-on-tuesdays"},
		{"number": 2, "cues": ["add a webhook"], "reverses": "decision/poll-the-carriers"}]}}`)
	d.work(0)

	prompt, err := os.ReadFile(d.home("prompt"))
	require.NoError(t, err)
	assert.Contains(t, string(prompt), `<other id="decision/poll-the-carriers">Poll the carriers`)
	found := contradictions()
	require.Len(t, found, 1)
	assert.Equal(t, []string{"poll-the-carriers", "carriers-push-events"}, []string{found[0].Older.ID, found[0].Newer.ID})
	assert.Contains(t, d.Run("daybook", "list"), "poll-the-carriers", "only a person or an agent retires it")

	d.Run("daybook", "keep-both", "carriers-push-events", "poll-the-carriers")
	assert.Empty(t, contradictions())
	d.Run("daybook", "verify")
}

func TestAMemoryThatIsSavedWithCuesIsCheckedOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save("Poll the carriers for tracking events", "--cue", "fetch tracking data")
	d.save("Ship on Tuesdays", "--cue", "release this")
	d.save("Carriers push tracking events", "--cue", "add a webhook")
	d.Write(d.home("answer"), `{"structured_output": {"memories": [{"number": 2, "cues": ["other"], "reverses": "poll-the-carriers-for-tracking-events"}]}}`)
	d.work(59 * time.Minute)
	assert.Empty(t, d.calls())

	d.work(time.Minute)
	assert.Equal(t, "2", d.calls(), "a memory that is near no other is left out")
	assert.Len(t, sandbox.JSON[api.LintResult](d.Sandbox, "review").Contradictions, 1)
	assert.Equal(t, []string{"add a webhook"}, d.cues("carriers-push"))
	assert.Contains(t, d.Run("daybook", "audit"), "checked 2 memories for contradictions")

	d.Run("daybook", "stop")
	d.update("carriers-push", `{"tags": ["more"]}`)
	d.work(2 * time.Hour)
	assert.Equal(t, "2", d.calls())
}
