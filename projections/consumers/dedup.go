package consumers

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/projections/state"
)

// Dedup answers every proposal with exactly one event.
type Dedup struct{ Ledger Ledger }

// A folder is a Ledger that knows which ids a new memory must avoid, because a person's own file has that name.
type folder interface {
	Occupied(category events.Category, slug string) bool
}

// Name returns "dedup".
func (Dedup) Name() string { return "dedup" }

// Types returns the type of proposals.
func (Dedup) Types() []events.Type { return []events.Type{events.MemoryProposed} }

// Handle answers the proposals that have no answer yet, in as few writes as it can.
func (d Dedup) Handle(ctx context.Context, batch []events.Event) error {
	for len(batch) > 0 {
		var done int
		_, err := d.Ledger.Write(ctx, func(s *state.State) (answers []events.Event, _ error) {
			claims := state.Claims{}
			done = len(batch)
			for i := range batch {
				proposal := &batch[i]
				if !s.Pending(proposal.ID) {
					continue
				}
				e := d.decide(s, proposal)
				if !claims.Add(proposal, &e) {
					done = i
					break
				}
				all, err := withRetirement(s, command(d.Ledger, d.Name()), proposal, e)
				if err != nil {
					return nil, err
				}
				answers = append(answers, all...)
			}
			return answers, nil
		})
		if err != nil {
			return err
		}
		batch = batch[done:]
	}
	return nil
}

// Answer returns what would become of a proposal in the given state: the answer, and then the retirement of any
// memory that it supersedes. It writes nothing.
func (d Dedup) Answer(s *state.State, proposal *events.Event) ([]events.Event, error) {
	all, err := withRetirement(s, command(d.Ledger, d.Name()), proposal, d.decide(s, proposal))
	slices.Reverse(all)
	return all, err
}

func (d Dedup) decide(s *state.State, proposal *events.Event) events.Event {
	files, _ := d.Ledger.(folder)
	e := answer(s, files, command(d.Ledger, d.Name()), proposal)
	e.Body.Redacted = proposal.Body.Redacted
	return e
}

// Park rejects a proposal that cannot be answered otherwise.
func (d Dedup) Park(ctx context.Context, e events.Event, cause error) error {
	return park(ctx, d.Ledger, d.Name(), events.MemoryRejected, e, cause)
}
