package consumers

import (
	"errors"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/projections/state"
)

// superseding answers a proposal that offers a new memory in place of old.
func (v verdict) superseding(old *events.Memory) events.Event {
	switch {
	case old == nil:
		return v.refuse(events.MemoryRejected, nil, ruleStale, "the memory that it supersedes no longer exists")
	case old.Record.Status == events.StatusArchived:
		return v.refuse(events.MemoryRejected, old, ruleArchived, old.Inactive().Error())
	case v.AsOf != 0 && old.Head.Time > v.AsOf && !v.halfDone(old):
		return v.refuse(events.MemoryRejected, old, ruleStale, "the memory is newer than the conversation")
	case v.Revision != 0 && v.Revision != old.Revision() && !v.halfDone(old):
		return v.refuse(events.MemoryRejected, old, ruleStale, old.Expect(v.Revision).Error())
	}
	for _, m := range v.matches() {
		if m.Key == old.Key && m.rule == ruleSameContent && old.Active() {
			return v.refuse(events.MemoryRejected, old, ruleSameContent, "it says the same as "+old.Record.ID+", which it is to supersede")
		}
	}
	v.replaces = old
	e := v.restrict(v.untargeted())
	if current := v.state.Current(old); current != nil && current != old && current.Key != e.Key {
		return v.refuse(events.MemoryRejected, old, ruleStale, old.Record.ID+" is already superseded by "+current.Record.ID+"; supersede that one")
	}
	return e
}

// halfDone reports whether old is linked to a memory that does not exist, as after a crash between its retirement
// and the answer to the proposal.
func (v verdict) halfDone(old *events.Memory) bool {
	_, linked := old.Record.SupersededBy()
	return linked && v.state.Successor(old) == nil
}

// isReplaced reports whether m is the memory that the proposal supersedes, or one that this has superseded. The
// proposal may have the title of the first and go back to what the second said, so neither counts as its match.
func (v verdict) isReplaced(m *events.Memory) bool {
	return v.replaces != nil && (m.Key == v.replaces.Key || v.state.Current(m) == v.replaces)
}

// withRetirement returns the events for an answer: first the retirement of any memory that its proposal
// supersedes, and then the answer. A crash between the two thus leaves the proposal to be answered again.
func withRetirement(s *state.State, cmd events.Command, proposal *events.Event, answer events.Event) ([]events.Event, error) {
	p := proposal.Body.Proposal
	if p == nil || p.Supersedes.IsZero() || answer.Type == events.MemoryRejected || answer.Type == events.MemoryHeld {
		return []events.Event{answer}, nil
	}
	successor := s.Memory(answer.Key)
	if answer.Type == events.MemoryCreated {
		successor = &events.Memory{Key: answer.Key, Record: answer.Body.Record}
	}
	answer.ID = events.ID(ulid.Make())
	cmd.Origin, cmd.Cause = answer.Body.Origin, events.Ref{ID: answer.ID}
	cmd.Origin.Said = false
	retirement, err := cmd.Supersede(s.Memory(p.Supersedes), successor)
	if errors.Is(err, events.ErrUnchanged) {
		return []events.Event{answer}, nil
	}
	return []events.Event{retirement, answer}, err
}
