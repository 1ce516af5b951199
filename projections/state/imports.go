package state

import (
	"crypto/sha256"

	"daybook/events"
	"daybook/internal/lib/pack"
)

// imports holds, for each item that was ever proposed for import, a digest of what it said then.
// It is what lets a second import tell a changed item from a changed memory.
type imports map[events.Key]itemDigest

type itemDigest [16]byte

// erasedItem takes the place of the digest once the item's text is erased.
var erasedItem itemDigest

func (x *imports) apply(e *events.Event) {
	items, b := (*map[events.Key]itemDigest)(x), &e.Body
	switch {
	case b.Erasure != nil:
		for _, item := range b.Erasure.Sources {
			put(items, item, erasedItem)
		}
	case b.Notes.Source == "" || b.Record == nil:
	case e.Type == events.MemoryProposed:
		put(items, b.Notes.SourceKey(), digest(b.Record, b.Notes))
	case e.Type == events.MemoryRestored, e.Type == events.MemoryUnarchived:
		delete(*x, b.Notes.SourceKey()) // so that the next import offers a change that was refused meanwhile
	}
}

func digest(r *events.Record, notes events.Notes) itemDigest {
	data, _ := pack.Marshal(&events.Body{Record: r, Notes: notes}) // it is, or will be, an event's
	sum := sha256.Sum256(data)
	return itemDigest(sum[:len(itemDigest{})])
}

// Imported reports whether the item that notes names said exactly this when it was last imported.
func (s *State) Imported(r *events.Record, notes events.Notes) bool {
	last, ok := s.facts.Imports[notes.SourceKey()]
	return ok && last == digest(r, notes)
}

// ErasedItem reports whether an erasure covered the item that notes names.
func (s *State) ErasedItem(notes events.Notes) bool {
	last, ok := s.facts.Imports[notes.SourceKey()]
	return ok && last == erasedItem
}
