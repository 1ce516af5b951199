package history

import (
	"context"
	"slices"

	"daybook/events"
)

// addCompanions adds the events that one command wrote together with e, and that are taken back with it. Such an
// event stands next to e and names it as its cause: the retirement of what e superseded, or a mark.
func (t Targets) addCompanions(ctx context.Context, j Journal, e *events.Event) error {
	for other, err := range j.Read(ctx, max(e.Seq-1, 1)) {
		if err != nil || other.Seq > e.Seq+1 {
			return err
		}
		accompanies := other.Body.Rule == events.RuleSuperseded || other.Type.IsMark() && other.Type != events.MemoryWithdrawn
		if accompanies && other.Cause == e.ID {
			t[other.Key] = append(t[other.Key], other.Seq)
		}
	}
	return nil
}

// withdraw returns the steps that take back those of m's marks that are among the targets.
func withdraw(cmd events.Command, request events.ID, m *events.Memory, targets []uint64) (steps []Step) {
	for _, mark := range m.Marks {
		if !slices.Contains(targets, mark.Event.Seq) {
			continue
		}
		id := stepID(request, mark.Event.ID)
		e, err := cmd.Withdraw(m, mark)
		if by := slices.IndexFunc(m.Marks, func(other events.Mark) bool { return other.Event.ID == id }); by >= 0 {
			e.Seq, e.Type, e.Body.CauseSeq = m.Marks[by].Event.Seq, events.MemoryWithdrawn, mark.Event.Seq
		} else if err != nil { // it is withdrawn already
			continue
		}
		e.ID = id
		steps = append(steps, Step{Event: e, Replaced: m.Record})
	}
	return steps
}
