package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/audit"
	"daybook/projections/state"
)

// Targets are the revisions and marks that an undo is to take back, by memory.
type Targets map[events.Key][]uint64

// EventTargets returns the event at seq or, for a proposal, the one that answered it, with its companions.
func EventTargets(ctx context.Context, j Journal, seq uint64) (Targets, error) {
	e, err := j.Get(ctx, seq)
	if err == nil && e.Type == events.MemoryProposed {
		e, err = answerTo(ctx, j, e)
	}
	switch {
	case err != nil:
		return nil, err
	case e.Erased:
		return nil, fmt.Errorf("event %d was erased, which cannot be undone", e.Seq)
	case e.Type == events.MemoryCleaned:
		return nil, fmt.Errorf(`event %d only cleaned a retired memory away; "daybook restore %s" brings it back`, e.Seq, e.Body.Record.ID)
	case e.Type == events.MemoryCued:
		return nil, fmt.Errorf(`event %d only gave a memory cues; "daybook update ID --cue TEXT" replaces them`, e.Seq)
	case !e.Type.IsRevision() && !e.Type.IsMark():
		return nil, fmt.Errorf("event %d is %s; only a change to a memory can be undone", e.Seq, e.Type)
	}
	targets := Targets{e.Key: {e.Seq}}
	return targets, targets.addCompanions(ctx, j, &e)
}

// answerTo returns the proposal itself if it has no answer yet.
func answerTo(ctx context.Context, j Journal, proposal events.Event) (events.Event, error) {
	for e, err := range j.Read(ctx, proposal.Seq) {
		if err != nil || e.Cause == proposal.ID {
			return e, err
		}
	}
	return proposal, nil
}

// SessionTargets returns the revisions and marks that a session made or proposed. Its own undos are not among
// them, or undoing a session twice would redo it.
func SessionTargets(ctx context.Context, j Journal, session string) (Targets, error) {
	targets, filter, sessions := Targets{}, audit.Filter{Session: session}, map[string]bool{}
	for e, err := range j.Read(ctx, 1) {
		if err != nil {
			return nil, err
		}
		if !filter.Match(&e) {
			continue
		}
		for _, id := range []string{e.Actor.Session, e.Author().Session} {
			if strings.HasPrefix(id, session) {
				sessions[id] = true
			}
		}
		if (e.Type.IsRevision() || e.Type.IsMark()) && !e.Erased && e.Type != events.MemoryCleaned && e.Body.Rule != events.RuleUndo {
			targets[e.Key] = append(targets[e.Key], e.Seq)
		}
	}
	if len(sessions) > 1 {
		return nil, fmt.Errorf("several sessions begin with %s; name one of %s", session, strings.Join(slices.Sorted(maps.Keys(sessions)), ", "))
	}
	if len(sessions) == 0 {
		return nil, fmt.Errorf(`no event is of session %q; "daybook audit --json" shows each event's session`, session)
	}
	return targets, nil
}

// A Step is an event that takes back a revision or a mark, and the record that it finds.
type Step struct {
	events.Event // has a Seq if an earlier try of the same request committed it
	Replaced     *events.Record

	id string // the id that the memory is shown under, which may differ from the one in its records
}

// Describe returns the step as a client sees it.
func (s *Step) Describe() api.UndoStep {
	r := cmp.Or(s.Body.Record, s.Replaced)
	return api.UndoStep{
		Undoes: s.Body.CauseSeq, Seq: s.Seq, Type: s.Type, ID: s.id, Category: r.Category, Fields: events.Compare(s.Replaced, r),
	}
}

// Plan returns the steps that take the targets back, the latest first. If any target cannot be taken
// back, it returns no step, and an error that explains each such target.
func Plan(ctx context.Context, j Journal, st *state.State, cmd events.Command, request events.ID, targets Targets) ([]Step, error) {
	var steps []Step
	var obstacles []string
	for _, m := range st.Sorted(func(m *events.Memory) bool { return targets[m.Key] != nil }) {
		revisions, err := load(ctx, j, m.Revisions)
		if err != nil {
			return nil, err
		}
		own, err := newPast(revisions).undo(cmd, request, targets[m.Key])
		if err != nil {
			obstacles = append(obstacles, m.Record.Name()+", "+err.Error())
		}
		for _, step := range append(own, withdraw(cmd, request, m, targets[m.Key])...) {
			step.id = m.Record.ID
			steps = append(steps, step)
		}
	}
	if len(obstacles) > 0 {
		return nil, fmt.Errorf("nothing was undone, because of later changes:\n  %s\nUndo those first, or change the memory by hand",
			strings.Join(obstacles, "\n  "))
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(b.Body.CauseSeq, a.Body.CauseSeq) })
	return steps, nil
}

// Undoable reports for some of m's revisions whether undoing that one alone would succeed and change m.
func Undoable(ctx context.Context, j Journal, m *events.Memory, seqs []uint64) (map[uint64]bool, error) {
	revisions, err := load(ctx, j, m.Revisions)
	if err != nil {
		return nil, err
	}
	p, undoable := newPast(revisions), map[uint64]bool{}
	for _, e := range revisions {
		if e.Type != events.MemoryCleaned && slices.Contains(seqs, e.Seq) {
			steps, err := p.undo(events.Command{}, events.ID{}, []uint64{e.Seq})
			undoable[e.Seq] = err == nil && len(steps) > 0
		}
	}
	return undoable, nil
}

// A past is all revisions of one memory. states[i] is the memory before revisions[i].
type past struct {
	revisions []events.Event
	states    []*events.Memory
}

func newPast(revisions []events.Event) past {
	p := past{revisions, []*events.Memory{nil}}
	for i := range revisions {
		p.states = append(p.states, events.Apply(p.states[i], &revisions[i]))
	}
	return p
}

func (p past) undo(cmd events.Command, request events.ID, targets []uint64) (steps []Step, err error) {
	m := p.states[len(p.revisions)]
	// Undoing a creation retires the memory. A cleaned memory is retired already, so there is nothing to do.
	if m != nil && m.Cleaned() && slices.Contains(targets, p.revisions[0].Seq) {
		return nil, nil
	}
	for i, target := range slices.Backward(p.revisions) {
		if !slices.Contains(targets, target.Seq) {
			continue
		}
		id := stepID(request, target.ID)
		if by := slices.IndexFunc(p.revisions, func(e events.Event) bool { return e.ID == id }); by >= 0 {
			steps = append(steps, Step{Event: p.revisions[by], Replaced: p.states[by].Record})
			continue
		} else if p.undone(i) {
			continue
		}
		e, err := p.reverse(cmd, m, &target)
		switch {
		case errors.Is(err, events.ErrUnchanged):
			continue
		case errors.Is(err, events.ErrConflict):
			return nil, fmt.Errorf("event %d: %w, see %s", target.Seq, err, p.inTheWay(i, targets, m.Record))
		case err != nil:
			return nil, fmt.Errorf("event %d: %w", target.Seq, err)
		}
		e.ID = id
		steps = append(steps, Step{Event: e, Replaced: m.Record})
		e.Lamport = m.Head.Lamport + 1 // so that it is in force for the next step; the journal sets the real one
		m = events.Apply(m, &e)
	}
	return steps, nil
}

// reverse takes back on m what a revision changed in its parent. In a team that need not be the revision
// before it in the journal.
func (p past) reverse(cmd events.Command, m *events.Memory, target *events.Event) (events.Event, error) {
	var before *events.Memory
	if !target.Parent.IsZero() {
		i := slices.IndexFunc(p.revisions, func(e events.Event) bool { return e.ID == target.Parent })
		if i < 0 {
			return events.Event{}, errors.New("the revision that it replaced is not in this journal")
		}
		before = events.Apply(nil, &p.revisions[i])
	}
	return cmd.Undo(m, before, events.Apply(nil, target))
}

// undone reports whether revision i has an undo that has not been undone itself.
func (p past) undone(i int) bool {
	for later := i + 1; later < len(p.revisions); later++ {
		if e := &p.revisions[later]; e.Body.Rule == events.RuleUndo && e.Cause == p.revisions[i].ID && !p.undone(later) {
			return true
		}
	}
	return false
}

// inTheWay names the latest few revisions that followed revision i, stay in force, and changed a field that now
// keeps it from being undone.
func (p past) inTheWay(i int, targets []uint64, now *events.Record) string {
	const most = 3
	own, since := p.changedBy(i), fieldsOf(p.revisions[i].Body.Record, now)
	before := p.parentOf(i)
	contested := func(field string) bool {
		if before == nil { // Any change is in the way of undoing a creation.
			return slices.Contains(since, field)
		}
		return slices.Contains(own, field) && slices.Contains(since, field) && slices.Contains(fieldsOf(before, now), field)
	}
	var names []string
	for later := len(p.revisions) - 1; later > i && len(names) < most; later-- {
		e := &p.revisions[later]
		if !slices.Contains(targets, e.Seq) && !p.undone(later) && slices.ContainsFunc(p.changedBy(later), contested) {
			names = append(names, fmt.Sprintf("event %d (%s by %s)", e.Seq, e.Type, e.Author()))
		}
	}
	return cmp.Or(strings.Join(names, " and "), "the memory's history")
}

// parentOf returns the record that revision i replaced, or nil.
func (p past) parentOf(i int) *events.Record {
	parent := slices.IndexFunc(p.revisions, func(e events.Event) bool { return e.ID == p.revisions[i].Parent })
	if parent < 0 {
		return nil
	}
	return p.revisions[parent].Body.Record
}

// changedBy returns the fields that revision i changed.
func (p past) changedBy(i int) []string { return fieldsOf(p.parentOf(i), p.revisions[i].Body.Record) }

// fieldsOf returns the fields in which two records differ.
func fieldsOf(a, b *events.Record) (fields []string) {
	for _, d := range events.Compare(a, b) {
		fields = append(fields, d.Field)
	}
	return fields
}

// stepID is the same for each try of a request, which is how a retry knows its own events. It keeps
// the request's time, as a ULID should.
func stepID(request, target events.ID) events.ID {
	const timeBytes = 6
	sum := sha256.Sum256(slices.Concat(request[:], target[:]))
	copy(request[timeBytes:], sum[:])
	return request
}
