// Package history reads memories as they were, compares them, and plans how to take changes back.
//
// It reaches the past only through the memories that exist now, so an erased one is absent at every
// point. It keeps nothing and appends nothing.
package history

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"daybook/events"
	"daybook/internal/api"
)

// A Journal is where the events are.
type Journal interface {
	Get(ctx context.Context, seq uint64) (events.Event, error)
	Read(ctx context.Context, from uint64) iter.Seq2[events.Event, error]
}

// Locate returns the last event that belongs to a point, in a journal of head events.
//
// A time stands for the last event stamped no later, with all that came before it. If the clock was set back,
// it showed that time twice: Locate picks the second, and reports it as ambiguous. A teammate's event that was
// pulled after that time does not count.
func Locate(ctx context.Context, j Journal, p api.Point, head uint64) (seq uint64, ambiguous bool, err error) {
	switch {
	case p.Seq > head:
		return 0, false, fmt.Errorf(`there is no event %d, since the journal ends at %d; "daybook audit" lists them`, p.Seq, head)
	case p.Seq > 0:
		return p.Seq, false, nil
	}
	passed := false
	for e, err := range j.Read(ctx, 1) {
		switch {
		case err != nil:
			return 0, false, err
		case e.Seq > head:
			return seq, ambiguous, nil
		case e.Time > p.Time:
			passed = true
		case !passed || !e.Pulled():
			seq, ambiguous = e.Seq, passed
		}
	}
	return seq, ambiguous, nil
}

// At returns m as it was after the journal's first seq events, or nil if it did not exist yet.
func At(ctx context.Context, j Journal, m *events.Memory, seq uint64) (*events.Memory, error) {
	seqs := seqsUpTo(m, seq)
	if len(seqs) == 0 {
		return nil, nil
	}
	if !changedAfter(m, seq) {
		return m, nil
	}
	return fold(ctx, j, m, seqs)
}

// seqsUpTo returns which of the journal's first seq events make up m: its revisions, and then its cues.
func seqsUpTo(m *events.Memory, seq uint64) []uint64 {
	seqs := slices.Clone(m.Revisions[:Count(m, seq)])
	for _, set := range m.CueSets {
		if len(seqs) > 0 && set.Event.Type == events.MemoryCued && set.Event.Seq <= seq {
			seqs = append(seqs, set.Event.Seq)
		}
	}
	return seqs
}

// changedAfter reports whether m has a revision or cues from after the journal's first seq events.
func changedAfter(m *events.Memory, seq uint64) bool {
	return Count(m, seq) < m.Revision() || slices.ContainsFunc(m.CueSets, func(set events.CueSet) bool { return set.Event.Seq > seq })
}

// Count returns how many of m's revisions are among the journal's first seq events.
func Count(m *events.Memory, seq uint64) int {
	n, _ := slices.BinarySearch(m.Revisions, seq+1)
	return n
}

// Revision returns m as it was at its nth revision, or nil for n = 0.
func Revision(ctx context.Context, j Journal, m *events.Memory, n int) (*events.Memory, error) {
	switch {
	case n < 0 || n > m.Revision():
		return nil, fmt.Errorf("%s has no revision %d; its latest is %d", m.Record.ID, n, m.Revision())
	case n == m.Revision():
		return m, nil
	}
	return fold(ctx, j, m, m.Revisions[:n])
}

// fold returns what m's events at seqs add up to.
func fold(ctx context.Context, j Journal, m *events.Memory, seqs []uint64) (past *events.Memory, err error) {
	loaded, err := load(ctx, j, seqs)
	for i := range loaded {
		if past != nil || loaded[i].Type.IsRevision() { // an erasure may have taken the revisions meanwhile
			past = events.Apply(past, &loaded[i])
		}
	}
	return withCurrentID(past, m), err
}

// withCurrentID gives an earlier state of m, if there is one, the id that m has now. Its original id may
// belong to a teammate's memory.
func withCurrentID(past, m *events.Memory) *events.Memory {
	if past == nil {
		return nil
	}
	return past.Called(m.Record.ID)
}

// load returns the events at seqs, but for any whose body an erasure has taken meanwhile.
func load(ctx context.Context, j Journal, seqs []uint64) (loaded []events.Event, err error) {
	for _, seq := range seqs {
		e, err := j.Get(ctx, seq)
		if err != nil {
			return nil, err
		}
		if !e.Erased {
			loaded = append(loaded, e)
		}
	}
	return loaded, nil
}

// Compare returns how two states of one memory differ, of which either may be nil. It reports false if
// they do not.
func Compare(from, to *events.Memory) (c api.Changed, differ bool) {
	if from == to {
		return c, false
	}
	var old, next *events.Record
	if from != nil {
		old, c.FromRevision = from.Record, from.Revision()
		c.ID, c.Category = old.ID, old.Category
	}
	if to != nil {
		next, c.ToRevision = to.Record, to.Revision()
		c.ID, c.Category = next.ID, next.Category
	}
	c.Fields = events.Compare(old, next)
	return c, len(c.Fields) > 0
}
