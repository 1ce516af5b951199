package events

import (
	"cmp"
	"reflect"
	"slices"
)

// A Memory is the fold of one key's revisions. It is immutable: Apply returns a new one.
type Memory struct {
	Key    Key     `json:"key"`
	Record *Record `json:"record"`
	File   []byte  `json:"file,omitempty"` // see Body.File
	Notes  Notes   `json:"notes,omitempty"`
	// Minted is the original id, which the revisions store. It is set only while the memory is shown under
	// another id, because a teammate's memory has the same one.
	Minted string `json:"minted,omitempty"`
	// Shared is set once any of its revisions came from a teammate.
	Shared bool `json:"shared,omitempty"`
	// Personal is set where a project recalls the memory from the user's personal store. It is never stored.
	Personal bool `json:"-"`
	// Own is set for a rule whose Statement this journal's user typed or said, and that nobody else has changed since.
	Own bool `json:"own,omitempty"`
	// Cued is set if Notes.Cues were written for what Record says. Otherwise it has none, or earlier ones.
	Cued bool `json:"cued,omitempty"`
	// CueSets are all the cues that it was ever given, for any wording.
	CueSets []CueSet `json:"cue_sets,omitempty"`
	// Marks are all that it was ever given, in journal order. Marked returns those that count.
	Marks []Mark `json:"marks,omitempty"`

	Head      Revision `json:"head"`             // the revision in force
	Entered   Revision `json:"entered"`          // the latest revision that made it active
	Left      Revision `json:"left"`             // the latest revision that retired or archived it, or adopted it that way
	Origin    Origin   `json:"origin,omitempty"` // of the latest change to what it says
	Revisions []uint64 `json:"revisions"`        // the Seq of each, in journal order
}

// A Revision identifies one event in a memory's history.
type Revision struct {
	Ref
	Lamport uint64    `json:"lamport"`
	Type    Type      `json:"type"`
	Time    Instant   `json:"time"`
	By      ActorKind `json:"by"`
	Pulled  bool      `json:"pulled,omitempty"`

	Committed bool `json:"committed,omitempty"` // see Origin.Committed
}

func (e *Event) revision() Revision {
	return Revision{
		Ref: e.Ref(), Lamport: e.Lamport, Type: e.Type, Time: e.Time, By: e.Author().Kind,
		Pulled: e.Pulled(), Committed: e.Body.Origin.Committed,
	}
}

// Outranks reports whether the revision e would be in force if it were applied to m.
func (e *Event) Outranks(m *Memory) bool { return m == nil || e.revision().after(m.Head) }

func (r Revision) after(other Revision) bool { return r.compare(other) > 0 }

// compare gives the order of revisions that every device agrees on.
func (r Revision) compare(other Revision) int {
	return cmp.Or(cmp.Compare(r.Lamport, other.Lamport), r.ID.Compare(other.ID))
}

// Apply returns m after e, which is a revision, a memory.cued event or a mark. The first revision is applied to
// nil, and nothing else is. The record in force is that of the highest (Lamport counter, event id), in whatever
// order revisions arrive.
func Apply(m *Memory, e *Event) *Memory {
	next := Memory{Key: e.Key}
	if m != nil {
		next = *m
	}
	if e.Type.IsMark() {
		next.noteMark(e)
		return &next
	}
	if e.Type != MemoryCued {
		next.noteRevision(e)
	}
	next.noteCues(e)
	next.chooseCues()
	return &next
}

func (m *Memory) noteRevision(e *Event) {
	m.Revisions = append(slices.Clip(m.Revisions), e.Seq)
	m.Shared = m.Shared || e.Pulled()
	rev := e.revision()
	if rev.after(m.Head) {
		m.Own = m.isOwnAfter(e)
		m.Head, m.Record, m.File, m.Notes = rev, e.Body.Record, e.Body.File, e.Body.Notes
		if e.Type == MemoryCreated || e.Type == MemoryUpdated {
			m.Origin = e.Body.Origin
		}
	}
	if (e.Type == MemoryCreated || e.Type == MemoryRestored || e.Type == MemoryUnarchived) && rev.after(m.Entered) {
		m.Entered = rev
	}
	if e.Body.Record.Status != StatusActive && e.Type != MemoryUpdated && e.Type != MemoryCleaned && rev.after(m.Left) {
		m.Left = rev
	}
}

// isOwnAfter returns what Own becomes when the revision e comes into force.
func (m *Memory) isOwnAfter(e *Event) bool {
	before, after := m.Record, e.Body.Record
	if !e.inOwnWords() {
		return m.Own && before.Title == after.Title && reflect.DeepEqual(before.Content, after.Content)
	}
	return m.Own || after.Statement() != "" && (before == nil || before.Statement() != after.Statement())
}

// inOwnWords reports whether this journal's user typed or said the record of a revision. An undo, or a choice
// in a conflict, has a cause and brings back what anyone may have written.
func (e *Event) inOwnWords() bool {
	if e.Pulled() || e.Actor.Kind == ActorUser && !e.Cause.IsZero() {
		return false
	}
	return e.Author().Kind == ActorUser || e.Body.Origin.Said
}

// Renamed returns m with the first hex digits of its key added to its id, which makes the id unique.
func (m *Memory) Renamed(digits int) *Memory {
	suffix := "-" + m.Key.String()[:digits]
	return m.Called(cutSlug(m.Record.ID, maxSlug-len(suffix)) + suffix)
}

// Called returns m under the given id.
func (m *Memory) Called(id string) *Memory {
	if id == m.Record.ID {
		return m
	}
	next, record := *m, *m.Record
	next.Minted, next.Record, next.File, record.ID = cmp.Or(m.Minted, record.ID), &record, nil, id
	return &next
}

// Revision returns how many revisions the memory has had.
func (m *Memory) Revision() int { return len(m.Revisions) }

// Active reports whether the memory may be recalled.
func (m *Memory) Active() bool { return m.Record.Status == StatusActive }

// Cleaned reports whether the memory has left the views. It can still be restored.
func (m *Memory) Cleaned() bool { return m.Head.Type == MemoryCleaned }

// Since returns the memory's place in a rolling window: when it was created, or last brought back.
func (m *Memory) Since() Instant {
	if m.Entered.Type == MemoryCreated {
		return instant(m.Record.CreatedAt, m.Entered.Time)
	}
	return m.Entered.Time
}

// RetiredAt returns when a retired memory was retired, which may be before it was adopted.
func (m *Memory) RetiredAt() Instant { return instant(m.Record.RetiredAt, m.Left.Time) }

// View returns the bytes of the memory's file.
func (m *Memory) View() []byte {
	if m.File != nil {
		return m.File
	}
	return m.Record.JSON()
}
