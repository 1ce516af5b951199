package history_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/history"
	"daybook/projections/state"
)

// Whether StoreAt fetches revisions or reads the journal through depends on the point, and must not show.
func TestTheStoreAtAPointIsWhatItWasThen(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		b, cmd := &book{State: state.New()}, events.Command{Now: 1000}
		all := func() []*events.Memory { return b.Sorted(func(*events.Memory) bool { return true }) }
		was := [][]*events.Memory{nil}
		for n := range rapid.IntRange(1, 40).Draw(rt, "steps") {
			if n == 0 || rapid.Bool().Draw(rt, "create") {
				record, err := events.FromSentence(events.CategoryDecision, "Use PostgreSQL")
				require.NoError(rt, err)
				b.add(cmd.Create(record, fmt.Sprint("memory-", n), events.Notes{}))
			} else {
				b.change(rt, cmd, rapid.SampledFrom(all()).Draw(rt, "memory").Key)
			}
			was = append(was[:b.Seq()], all())
		}
		for seq, want := range was {
			got, err := history.StoreAt(t.Context(), b, all(), uint64(seq))
			require.NoError(rt, err)
			require.Equal(rt, want, got, "at %d", seq)
		}
	})
}
