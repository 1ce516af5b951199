//go:build !windows

package capture_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

func TestTheDrafterSupersedesWhatWasReversed(t *testing.T) {
	const raised = "We decided to drop the batching, because Stripe has raised its limit on webhooks."
	supersede := func(target, draft string) string {
		return strings.Replace(draft, `"create"`, fmt.Sprintf(`"supersede","target":%q`, target), 1)
	}
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		r.write("result", drafted(constraint("Stripe takes 100 webhooks", decided)))
		r.end("a", line("user", decided))

		r.write("result", drafted(
			supersede("stripe-takes-100-webhooks", constraint("Stripe takes 900 webhooks", raised)),
			supersede("no-such-memory", constraint("Batching is off", raised)),
		))
		r.end("b", line("user", raised))
		created, retired := r.events(events.MemoryCreated), r.events(events.MemoryRetired)
		require.Len(t, created, 2)
		require.Len(t, retired, 1)
		successor, _ := retired[0].Body.Record.SupersededBy()
		assert.Equal(t, created[1].Key, successor)
		assert.Equal(t, "stripe-takes-900-webhooks", created[1].Body.Record.ID)
		assert.Equal(t, "b", retired[0].Author().Session, "so that undoing the session takes it back")
	})
}
