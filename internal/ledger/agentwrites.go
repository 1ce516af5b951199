package ledger

import (
	"iter"
	"slices"

	"daybook/events"
)

// keptAgentWrites bounds how many of the agents' writes a ledger remembers.
const keptAgentWrites = 1000

// agentWrites is a fold that follows the changes that agents asked for. It holds no text, so an erasure
// need not reach it.
type agentWrites struct {
	Proposals map[events.ID]bool `json:"proposals"` // by an agent, and not yet answered
	Changes   []uint64           `json:"changes"`   // sequence numbers, oldest first
}

func (w *agentWrites) apply(e *events.Event) {
	superseded := e.Body.Rule == events.RuleSuperseded && e.Author().Kind == events.ActorAgent // beside its proposal's answer
	if e.Pulled() || e.Actor.Kind != events.ActorAgent && !w.Proposals[e.Cause] && !superseded {
		return
	}
	delete(w.Proposals, e.Cause)
	switch {
	case e.Type == events.MemoryProposed:
		if w.Proposals == nil {
			w.Proposals = map[events.ID]bool{}
		}
		w.Proposals[e.ID] = true
	case e.Type.IsRevision(), e.Type.IsMark(), e.Type == events.MemoryCued, e.Type == events.MemoryHeld, e.Type == events.ConfigChanged:
		w.Changes = append(w.Changes, e.Seq)
		w.Changes = w.Changes[max(0, len(w.Changes)-keptAgentWrites):]
	}
}

// follow applies the events of a run as it passes them on.
func (w *agentWrites) follow(run iter.Seq2[events.Event, error]) iter.Seq2[events.Event, error] {
	return func(yield func(events.Event, error) bool) {
		for e, err := range run {
			if err == nil {
				w.apply(&e)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// AgentWrites returns the recent events after the given one in which an agent of this journal changed a
// memory or a setting, or had a proposal held for review. They are sequence numbers, oldest first.
func (l *Ledger) AgentWrites(after uint64) []uint64 {
	l.mu.RLock()
	defer l.mu.RUnlock()
	first, _ := slices.BinarySearch(l.agentWrites.Changes, after+1)
	return slices.Clone(l.agentWrites.Changes[first:])
}
