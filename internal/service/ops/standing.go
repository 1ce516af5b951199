package ops

import (
	"context"
	"fmt"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/internal/recall/rank"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// What results say about a memory's standing: what it replaced or may reverse, and whether it still holds.

// addStanding adds the links and the last confirmation of the memory with the given key.
func (s *Server) addStanding(shown *api.Shown, key events.Key) {
	s.ledger.Read(func(st *state.State) {
		m := st.Memory(key)
		if m == nil {
			return
		}
		shown.Supersedes = supersessions(st.Replaced(m))
		if successor := st.Successor(m); successor != nil {
			shown.SupersededBy = &api.Supersession{Named: api.Name(secrets.Record(successor.Record)), Time: m.RetiredAt().String()}
		}
		if marks := m.Marked(events.MemoryConfirmed); len(marks) > 0 {
			shown.Confirmed = marks[len(marks)-1].Event.Time.String()
		}
	})
}

func supersessions(replaced []*events.Memory) (links []api.Supersession) {
	for _, old := range replaced {
		links = append(links, api.Supersession{Named: api.Name(secrets.Record(old.Record)), Time: old.RetiredAt().String()})
	}
	return links
}

// addNeighbours adds to the result of a save the memory that it was to supersede, if it did, and else those that
// the new memory may reverse.
func (s *Server) addNeighbours(ctx context.Context, result *api.Written, supersedes events.Key) {
	const few = 3
	var saved *events.Memory
	s.ledger.Read(func(st *state.State) {
		saved = st.At(result.Category, result.ID)
		if old := st.Memory(supersedes); old != nil && saved != nil && st.Successor(old) == saved {
			result.Superseded = new(api.Name(old.Record))
		}
	})
	if result.Status != api.StatusCreated || result.Superseded != nil || saved == nil || !rank.Claims(saved) {
		return
	}
	for _, near := range s.ranker.NearByWords(ctx, saved, few, (*events.Memory).Active) {
		result.Nearest = append(result.Nearest, api.Name(near.Record))
	}
}

// expiryProblem says why an active record's "expires" needs a person's attention, or returns "".
func expiryProblem(r *events.Record) string {
	const longest = 60
	c, ok := r.Content.(*events.Constraint)
	if !ok || c.Expires == nil || r.Status != events.StatusActive {
		return ""
	}
	value := plain.Clip(plain.Line(secrets.Text(*c.Expires)), longest)
	if _, err := state.Expiry(r, time.Local); err != nil {
		return fmt.Sprintf("expires is %q, so it will not expire by itself: %v", value, err)
	}
	if state.Expired(r, clock.Now()) {
		return fmt.Sprintf("expires is %q, which has passed, so it is not recalled", value)
	}
	return ""
}

func warnOfExpiry(ctx context.Context, r *events.Record) {
	if problem := expiryProblem(r); problem != "" {
		warn(ctx, `%s. Change that with "daybook edit %s"`, problem, shownID(r))
	}
}
