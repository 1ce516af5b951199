package events

import (
	"errors"
	"slices"
)

// A mark is a judgement of what a memory says. Like cues, it is no revision: it changes no record, conflicts with
// nothing, and counts only while the memory has the wording that was judged.
//
// A judgement of a pair is two marks, one on each memory. So it ends when either is reworded, and neither
// memory's events hold anything derived from the other's text.
const (
	MemoryConfirmed Type = "memory.confirmed" // it still holds
	MemoryDisputed  Type = "memory.disputed"  // a model found that it and another cannot both hold
	MemoryKept      Type = "memory.kept"      // it and another are both to stay
	MemoryWithdrawn Type = "memory.withdrawn" // the mark that is its cause no longer counts
)

var markTypes = []Type{MemoryConfirmed, MemoryDisputed, MemoryKept, MemoryWithdrawn}

// IsMark reports whether events of this type are marks.
func (t Type) IsMark() bool { return slices.Contains(markTypes, t) }

// A Mark is what a memory keeps of one such event.
type Mark struct {
	Event     Revision `json:"event"`
	Wording   Key      `json:"wording"`          // zero if the event was erased
	Other     Key      `json:"other"`            // the other memory of a pair
	Commit    string   `json:"commit,omitempty"` // at which it was made
	Withdraws ID       `json:"withdraws"`
}

func (m *Memory) noteMark(e *Event) {
	mark := Mark{Event: e.revision(), Wording: e.Body.Wording, Other: e.Body.Other, Commit: e.Body.Origin.Commit}
	if e.Type == MemoryWithdrawn {
		mark.Withdraws = e.Cause
	}
	m.Marks = append(slices.Clip(m.Marks), mark)
}

// Marked returns the marks of a type that count for what m says now, in the order that every device agrees on.
func (m *Memory) Marked(t Type) (marks []Mark) {
	if len(m.Marks) == 0 {
		return nil
	}
	wording, withdrawn := m.Record.Wording(), m.withdrawn()
	for _, mark := range m.rankedMarks() {
		if mark.Event.Type == t && mark.Wording == wording && !withdrawn[mark.Event.ID] {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (m *Memory) rankedMarks() []Mark {
	return slices.SortedFunc(slices.Values(m.Marks), func(a, b Mark) int { return a.Event.compare(b.Event) })
}

// withdrawn returns the marks that no longer count. A withdrawal outranks its cause, and can be withdrawn too.
func (m *Memory) withdrawn() map[ID]bool {
	withdrawn := map[ID]bool{}
	for _, mark := range slices.Backward(m.rankedMarks()) {
		if !mark.Withdraws.IsZero() && !withdrawn[mark.Event.ID] {
			withdrawn[mark.Withdraws] = true
		}
	}
	return withdrawn
}

func (c Command) mark(m *Memory, t Type) Event {
	e := c.Event(t)
	e.Key, e.Body.Category, e.Body.Wording = m.Key, m.Record.Category, m.Record.Wording()
	return e
}

// Confirm says that m still holds.
func (c Command) Confirm(m *Memory) (Event, error) {
	if !m.Active() {
		return Event{}, m.Inactive()
	}
	return c.mark(m, MemoryConfirmed), nil
}

// MarkPair gives each of two memories a mark of type t, MemoryDisputed or MemoryKept, that names the other.
// The first event gets the given id, and is the cause of the second.
func (c Command) MarkPair(t Type, id ID, a, b *Memory) ([]Event, error) {
	switch {
	case a.Key == b.Key:
		return nil, errors.New("name two different memories")
	case !a.Active():
		return nil, a.Inactive()
	case !b.Active():
		return nil, b.Inactive()
	case Paired(t, a, b):
		return nil, ErrUnchanged
	}
	first := c.mark(a, t)
	first.ID, first.Body.Other = id, b.Key
	c.Cause = Ref{ID: id}
	second := c.mark(b, t)
	second.Body.Other = a.Key
	return []Event{first, second}, nil
}

// Paired reports whether a and b each have a mark of type t that counts, and names the other.
func Paired(t Type, a, b *Memory) bool {
	names := func(m, other *Memory) bool {
		return slices.ContainsFunc(m.Marked(t), func(mark Mark) bool { return mark.Other == other.Key })
	}
	return names(a, b) && names(b, a)
}

// Withdraw takes back one of m's marks. It returns ErrUnchanged if that has been done.
func (c Command) Withdraw(m *Memory, mark Mark) (Event, error) {
	if m.withdrawn()[mark.Event.ID] {
		return Event{}, ErrUnchanged
	}
	return c.undoing(mark.Event.Ref).mark(m, MemoryWithdrawn), nil
}
