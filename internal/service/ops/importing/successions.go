package importing

import (
	"context"
	"fmt"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// supersede retires the imported decisions that their source says are superseded, in favour of their successors.
func supersede(ctx context.Context, target importTarget, cmd events.Command, items []api.Portable, warn func(string)) error {
	done, err := target.Write(ctx, func(st *state.State) (batch []events.Event, _ error) {
		links := pendingLinks{}
		for _, item := range items {
			for _, s := range item.Successions {
				old, successor := decisionFrom(st, s.Older), decisionFrom(st, s.Newer)
				if old == nil || successor == nil || links[old.Key] != nil || !awaitsLink(old) || !links.leadsOn(st, successor, old) {
					continue
				}
				e, err := cmd.Supersede(old, successor)
				if err != nil {
					return nil, err
				}
				e.Lamport = old.Head.Lamport + 1 // the lowest, so that it does not overrule a teammate
				batch, links[old.Key] = append(batch, e), successor
			}
		}
		return batch, nil
	})
	if len(done) > 0 {
		warn(fmt.Sprintf("%s superseded, so recall and search give the successor instead", plain.Count(len(done), "record is", "records are")))
	}
	return err
}

// decisionFrom returns the decision that was imported from a source, or nil.
func decisionFrom(st *state.State, source string) *events.Memory {
	blank := &events.Record{Category: events.CategoryDecision, Content: &events.Decision{}}
	if found := st.Match(blank, events.Notes{Source: secrets.Text(source)}).Source; len(found) > 0 {
		return found[0]
	}
	return nil
}

// awaitsLink reports whether m says that it is superseded, and nobody here has brought it back.
func awaitsLink(m *events.Memory) bool {
	return m.Active() && state.Lapsed(m.Record) == "superseded" && m.Entered.By == events.ActorImport
}

// pendingLinks are the successors that one write gives, by the key of the memory that each replaces.
type pendingLinks map[events.Key]*events.Memory

// leadsOn reports whether successor leads to an active memory other than old, once the links are made.
func (links pendingLinks) leadsOn(st *state.State, successor, old *events.Memory) bool {
	m := st.Current(successor)
	for m != nil && links[m.Key] != nil {
		m = st.Current(links[m.Key])
	}
	return m != nil && m.Key != old.Key
}

// reopen restores the memory that an offer is to change, if an import superseded it. The change is then taken in as
// any other, and the memory is superseded again if its source still says so.
func reopen(st *state.State, cmd events.Command, offer *events.Event) []events.Event {
	m := st.Memory(offer.Key)
	if m == nil {
		m = decisionFrom(st, offer.Body.Notes.Source)
	}
	if m == nil || offer.Body.Record.UpdatedAt != "" || m.Left.By != events.ActorImport || m.Origin.Author.Kind != events.ActorImport {
		return nil
	}
	if _, superseded := m.Record.SupersededBy(); !superseded {
		return nil
	}
	cmd.Reason = "its source has changed"
	e, _ := cmd.Move(m, events.MemoryRestored) // it is retired
	return []events.Event{e}
}
