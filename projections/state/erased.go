package state

import (
	"slices"

	"daybook/events"
)

// Erased reports whether the memory at category/slug was erased. No other ever takes its place.
func (s *State) Erased(category events.Category, slug string) bool {
	return len(s.facts.Erased) > 0 && s.facts.Erased[events.PlaceKey(category, slug)]
}

// ErasedKey reports whether the memory with a key was erased, here or by a teammate.
func (s *State) ErasedKey(key events.Key) bool { return s.facts.Erased[key] }

// LastErasure returns the Seq of the latest erasure of a memory that was asked for here.
func (s *State) LastErasure() uint64 { return s.facts.LastErasure }

// PendingErasures returns the memories that are erased but whose text is still in the journal. Each has the id
// under which its file may still exist.
func (s *State) PendingErasures() (pending []*events.Memory) {
	for key, m := range s.shadowed {
		if !s.facts.Erased[key] {
			continue
		}
		if s.At(m.Record.Category, m.Record.ID) != nil {
			m = m.Renamed(firstDigits)
		}
		pending = append(pending, m)
	}
	slices.SortFunc(pending, byKey)
	return pending
}

func (s *State) erase(e *events.Event) {
	erasure := e.Body.Erasure
	if erasure == nil || e.Key.IsZero() {
		return
	}
	put(&s.facts.Erased, e.Key, true)
	if !erasure.Place.IsZero() {
		put(&s.facts.Erased, erasure.Place, true)
	}
	if !e.Pulled() && e.Category() != "" {
		s.facts.LastErasure = e.Seq
	}
	delete(s.facts.Forks, e.Key)
	s.erasing = true
}

// hideErased hides each memory that was erased, or that has the id of one that was.
func (s *State) hideErased() {
	for key, m := range s.memories {
		if s.facts.Erased[key] || s.Erased(m.Record.Category, m.Record.ID) {
			s.shadow(s.Folded(key))
		}
	}
	s.erasing, s.clashing = false, len(s.shadowed) > 0
}
