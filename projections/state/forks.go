package state

import (
	"cmp"
	"slices"

	"daybook/events"
)

// A fork tracks a memory whose history is not one line: two revisions have the same parent, or one arrived
// before its parent.
type fork struct {
	Tips []events.Ref `json:"tips"` // the revisions that nothing has replaced or reconciled
	// Superseded holds the IDs that were named as a parent or reconciled before we received them. They must
	// not become tips when they arrive.
	Superseded []events.ID `json:"passed"`
}

// forks holds only the memories that need it, which without a team is none.
type forks map[events.Key]fork

// apply folds in a revision or a reconciliation of m, which is nil before its first revision.
func (all *forks) apply(m *events.Memory, e *events.Event) {
	var head events.Ref
	if m != nil {
		head = m.Head.Ref
	}
	f, forked := (*all)[e.Key]
	if !forked && m != nil {
		f.Tips = []events.Ref{head}
	}
	switch {
	case e.Type == events.MemoryReconciled:
		f.supersede(e.Cause)
	case !forked && e.Parent == head.ID && e.Outranks(m):
		return
	case m != nil && e.Parent.IsZero() && len(events.Compare(m.Record, e.Body.Record)) == 0:
		// Two clones adopted one file. Only the event in force has to be followed.
		if e.Outranks(m) {
			f.supersede(head.ID)
			f.add(e)
		}
	default:
		f.supersede(e.Parent)
		f.add(e)
	}

	if e.Type.IsRevision() && e.Outranks(m) {
		head = e.Ref()
	}
	if len(f.Superseded) == 0 && slices.Equal(f.Tips, []events.Ref{head}) {
		delete(*all, e.Key)
	} else {
		put((*map[events.Key]fork)(all), e.Key, f)
	}
}

func (f *fork) supersede(id events.ID) {
	if i := slices.IndexFunc(f.Tips, func(tip events.Ref) bool { return tip.ID == id }); i >= 0 {
		f.Tips = slices.Delete(f.Tips, i, i+1)
	} else if !id.IsZero() && !slices.Contains(f.Superseded, id) {
		f.Superseded = append(f.Superseded, id)
	}
}

func (f *fork) add(e *events.Event) {
	if i := slices.Index(f.Superseded, e.ID); i >= 0 {
		f.Superseded = slices.Delete(f.Superseded, i, i+1)
	} else {
		f.Tips = append(f.Tips, e.Ref())
	}
}

// A Loss is a revision that lost to a concurrent one: it is not in force, and no later revision builds on it.
type Loss struct {
	events.Ref
	Memory *events.Memory
}

// LosingRevisions returns the revisions that lost to concurrent ones and have not been reconciled, oldest
// first.
func (s *State) LosingRevisions() (losses []Loss) {
	for key, f := range s.facts.Forks {
		for _, tip := range f.Tips {
			if m := s.memories[key]; m != nil && tip != m.Head.Ref {
				losses = append(losses, Loss{tip, m})
			}
		}
	}
	slices.SortFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Seq, b.Seq) })
	return losses
}
