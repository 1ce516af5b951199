package history_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
	"daybook/projections/state"
)

func TestATeammatesLateEventDoesNotMoveATime(t *testing.T) {
	b := &book{State: state.New()}
	for _, e := range []struct {
		time events.Instant
		via  string
	}{{1000, ""}, {2000, "bob"}, {5000, ""}, {2500, "cyd"}} {
		b.add(events.Event{Envelope: events.Envelope{Type: events.MemoryReconciled, Time: e.time}, Via: e.via})
	}
	seq, ambiguous, err := history.Locate(t.Context(), b, api.Point{Time: 3000}, b.Seq())
	require.NoError(t, err)
	assert.EqualValues(t, 2, seq)
	assert.False(t, ambiguous)
}
