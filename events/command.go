package events

import (
	"cmp"
	"errors"
	"fmt"

	"daybook/internal/lib/plain"
)

var (
	// ErrUnchanged means that the memory already is as the command asks, so there is no event.
	ErrUnchanged = errors.New("nothing to change")
	// ErrConflict means that the memory has changed since the caller read it.
	ErrConflict = errors.New("revision conflict")
)

// A Command is who wants a change, when and why. Its methods are the write rules: each decides
// on one event and changes nothing. The journal adds what makes the event unique and ordered.
type Command struct {
	Actor  Actor
	Origin Origin
	Now    Instant
	Reason string
	Rule   Rule
	Cause  Ref
}

// A Ref points at an event of this journal.
type Ref struct {
	ID  ID     `json:"id"`
	Seq uint64 `json:"seq"`
}

// Event returns an event of the given type that says no more than the command does.
func (c Command) Event(t Type) Event {
	return Event{
		Envelope: Envelope{Type: t, Time: c.Now, Actor: c.Actor, Cause: c.Cause.ID},
		Body:     Body{Origin: c.Origin, Reason: c.Reason, Rule: c.Rule, CauseSeq: c.Cause.Seq},
	}
}

// Propose offers r as a new memory. Dedup decides what becomes of it.
func (c Command) Propose(r *Record, notes Notes, p Proposal) Event {
	if r.Category == CategorySessionSummary {
		notes.Session = cmp.Or(notes.Session, c.Actor.Session)
	}
	e := c.Event(MemoryProposed)
	e.Body.Record, e.Body.Notes, e.Body.Proposal = r, notes, &p
	return e
}

// Create makes r a memory under slug.
func (c Command) Create(r *Record, slug string, notes Notes) Event {
	r = r.Clone()
	r.ID = slug
	r.CreatedAt = cmp.Or(r.CreatedAt, c.Now.stamp())
	r.UpdatedAt = cmp.Or(r.UpdatedAt, c.Now.stamp())
	if len(r.Changes) == 0 {
		r.Changes = []Change{{Date: r.CreatedAt, Summary: "Created"}}
	}
	r.logChanges()
	e := c.Event(MemoryCreated)
	e.Key, e.Body.Record, e.Body.Notes = KeyOf(r.Category, slug, r.CreatedAt), r, notes
	return e
}

// revise returns a revision of m that holds r. It stores the id that m was created with, even if m is shown
// under another, because only the state decides which of two memories keeps a shared id.
func (c Command) revise(m *Memory, t Type, r *Record) Event {
	if m.Minted != "" {
		r = r.Clone()
		r.ID = m.Minted
	}
	e := c.Event(t)
	e.Key, e.Parent, e.Body.Record, e.Body.Notes = m.Key, m.Head.ID, r, m.Notes
	return e
}

// Expect is optimistic concurrency: it returns ErrConflict unless m is at the given revision.
func (m *Memory) Expect(revision int) error {
	if revision == m.Revision() {
		return nil
	}
	return fmt.Errorf(`%w: revision is %d, not %d; read it again with "daybook show %s"`,
		ErrConflict, m.Revision(), revision, m.Record.ID)
}

// logChanges adds to the record's own history. It drops the oldest lines as needed, so history never makes a
// record invalid.
func (r *Record) logChanges(changes ...Change) {
	r.Changes = append(r.Changes, changes...)
	r.Changes = r.Changes[max(0, len(r.Changes)-maxChanges):]
	for i := range r.Changes {
		r.Changes[i].Summary = plain.Clip(r.Changes[i].Summary, maxSummary)
	}
	for len(r.Changes) > 1 && len(r.JSON()) > MaxRecordBytes {
		r.Changes = r.Changes[1:]
	}
}
