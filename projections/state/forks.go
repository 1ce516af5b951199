package state

import (
	"cmp"
	"slices"

	"daybook/events"
)

// A fork is the history of a memory that is not one line: two revisions replaced the same one, or one
// came before its parent.
type fork struct {
	Tips []events.Ref `json:"tips"` // the revisions that nothing has replaced or reconciled
	// Passed were replaced or reconciled when they were no tips, so they may be yet to come.
	Passed []events.ID `json:"passed"`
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
		f.pass(e.Cause)
	case !forked && e.Parent == head.ID && e.Outranks(m):
		return
	case m != nil && e.Parent.IsZero() && len(events.Compare(m.Record, e.Body.Record)) == 0:
		// Two clones adopted one file. Only the event in force has to be followed.
		if e.Outranks(m) {
			f.pass(head.ID)
			f.add(e)
		}
	default:
		f.pass(e.Parent)
		f.add(e)
	}

	if e.Type.IsRevision() && e.Outranks(m) {
		head = e.Ref()
	}
	if len(f.Passed) == 0 && slices.Equal(f.Tips, []events.Ref{head}) {
		delete(*all, e.Key)
	} else {
		put((*map[events.Key]fork)(all), e.Key, f)
	}
}

func (f *fork) pass(id events.ID) {
	if i := slices.IndexFunc(f.Tips, func(tip events.Ref) bool { return tip.ID == id }); i >= 0 {
		f.Tips = slices.Delete(f.Tips, i, i+1)
	} else if !id.IsZero() && !slices.Contains(f.Passed, id) {
		f.Passed = append(f.Passed, id)
	}
}

func (f *fork) add(e *events.Event) {
	if i := slices.Index(f.Passed, e.ID); i >= 0 {
		f.Passed = slices.Delete(f.Passed, i, i+1)
	} else {
		f.Tips = append(f.Tips, e.Ref())
	}
}

// A Loss is a revision that is not in force, and that no later one was made in the knowledge of.
type Loss struct {
	events.Ref
	Memory *events.Memory
}

// Losses returns the revisions that lost to concurrent ones and have not been reconciled, oldest first.
func (s *State) Losses() (losses []Loss) {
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
