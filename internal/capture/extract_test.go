//go:build !windows

package capture_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/projections/state"
)

// extractTurn plays one turn for the extract drafter, and returns the titles of the active memories.
func (r *rig) extractTurn(kind spool.Kind, session, text string) (titles []string) {
	r.write("shop/.claude/memory/memory-config.json", `{"capture":{"drafter":"extract"}}`)
	r.say(session, "user", text)
	r.send(r.spool(kind, session))
	advance(2 * lag)
	created := r.events(events.MemoryCreated)
	r.Ledger.Read(func(s *state.State) {
		for _, e := range created {
			if m := s.Memory(e.Key); m.Active() {
				titles = append(titles, m.Record.Title)
			}
		}
	})
	return titles
}

func TestACorrectionSupersedesWhatWasAlreadySaved(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		for _, turn := range []struct{ session, said, port string }{
			{"a", "Remember that staging listens on port 5433.", "5433"},
			{"a", "Sorry, I meant 6432.", "6432"},
			{"a", "No, staging listens on port 5433.", "5433"},
			{"b", "It has moved. Remember that staging listens on port 7000.", "7000"},
		} {
			assert.Equal(t, []string{"staging listens on port " + turn.port}, r.extractTurn(spool.TurnEnd, turn.session, turn.said), turn.said)
		}
	})
}

func TestASummaryIsNamedAfterTheTask(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		r.write("a.jsonl", line("user", "hi")+busy)
		assert.Equal(t, []string{"Never commit without signing", "Add retries to the label printer"},
			r.extractTurn(spool.SessionEnd, "a", "Add retries to the label printer. Never commit without signing."))

		r.write("b.jsonl", line("user", "hi")+busy+edit("queue.go"))
		assert.Contains(t, r.extractTurn(spool.SessionEnd, "b", "go on"), "Change queue.go")
	})
}
