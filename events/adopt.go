package events

import (
	"bytes"
	"cmp"
	"errors"
)

var (
	// ErrStale means that a file is older than the journal's memory, as after a branch switch.
	ErrStale = errors.New("the file is older than the memory")
	// ErrRevival means that a file would make a retired or archived memory active again.
	ErrRevival = errors.New("editing the file does not revive a memory")
)

// Adopt turns a memory file that was edited outside daybook into an event. found is the record read from file,
// and m is the memory at that path, or nil. The event keeps the file's own bytes when they say exactly what
// its record says, so that adoption leaves a working tree as it was.
//
// The caller rules out files that equal one of the memory's revisions.
func (c Command) Adopt(m *Memory, found *Record, file []byte) (Event, error) {
	if m != nil {
		if err := checkEdit(m, found); err != nil {
			return Event{}, err
		}
	}
	return c.AdoptAsIs(m, found, file), nil
}

// AdoptAsIs is Adopt for a record that is known to replace m's, as git's history can show. It may therefore be
// older than m, and may revive it.
func (c Command) AdoptAsIs(m *Memory, found *Record, file []byte) Event {
	e := c.Event(MemoryCreated)
	if m == nil {
		e.Key = KeyOf(found.Category, found.ID, found.CreatedAt)
		e.Body.Record = found.withDefaults(c.Now.stamp(), c.Now.stamp())
		// Another clone may have adopted this file long ago and changed the memory since. The Lamport counter
		// therefore comes from the file's own update count, so that an old file cannot outrank those changes.
		e.Lamport = uint64(found.TimesUpdated) + 1
		if found.Status != StatusActive {
			e.Lamport++
		}
	} else {
		t := editType(m.Record.Status, found.Status)
		e = c.revise(m, t, found.withDefaults(m.Record.CreatedAt, m.Record.UpdatedAt))
		// The edit may be a teammate's that came through git, and they may have replaced it since. The lowest
		// counter that puts it in force cannot outrank their later change.
		e.Lamport = m.Head.Lamport + 1
		if t != MemoryUpdated {
			e.Body.Reason = cmp.Or(found.RetiredReason, found.ArchivedReason, c.Reason)
		}
	}
	if view := e.Body.Record.JSON(); !bytes.Equal(file, view) && sameRecord(file, view) {
		e.Body.File = file
	}
	return e
}

// Matches reports whether a record read from a file says the same as a revision.
func (r *Record) Matches(revision *Record) bool {
	return r.withDefaults(revision.CreatedAt, revision.UpdatedAt).Equal(revision)
}

// withDefaults returns r with the required fields filled in that a handwritten file may leave out.
func (r *Record) withDefaults(createdAt, updatedAt string) *Record {
	whole := *r
	whole.CreatedAt, whole.UpdatedAt = cmp.Or(r.CreatedAt, createdAt), cmp.Or(r.UpdatedAt, updatedAt)
	if len(r.Tags) == 0 {
		whole.Tags = []string{untagged}
	}
	return &whole
}

func checkEdit(m *Memory, r *Record) error {
	last := instant(m.Record.UpdatedAt, 0)
	current := last.Time().Unix() // other tools write whole seconds
	switch updated := instant(r.UpdatedAt, last).Time().Unix(); {
	case !m.Active() && r.Status == StatusActive:
		return ErrRevival
	case updated < current, updated == current && r.TimesUpdated < m.Record.TimesUpdated:
		return ErrStale
	}
	return nil
}

func editType(from, to Status) Type {
	switch {
	case from == to:
		return MemoryUpdated
	case to == StatusRetired:
		return MemoryRetired
	case to == StatusArchived:
		return MemoryArchived
	case from == StatusArchived:
		return MemoryUnarchived
	}
	return MemoryRestored
}

// sameRecord reports whether file parses to exactly the record in view, with nothing filled in, renamed or
// redacted.
func sameRecord(file, view []byte) bool {
	var literal Record
	return literal.parseFile(file) == nil && bytes.Equal(literal.JSON(), view)
}
