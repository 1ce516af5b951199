package state

import (
	"slices"
	"sync"

	"daybook/events"
)

// A Change is a memory as it was shown before some events and after them. Either may be nil.
type Change struct {
	Key      events.Key
	Old, New *events.Memory
}

// Reindex brings ids, matching and search up to date with the events applied.
func (s *State) Reindex() {
	s.ResolveIDs()
	s.Index(len(s.unindexed))
}

// ResolveIDs is the first half of Reindex: it brings ids up to date, and returns what has changed. The state
// can then be read, though matching and search may still know a memory as it was.
func (s *State) ResolveIDs() []Change {
	if s.erasing {
		s.hideErased()
	}
	if s.clashing {
		s.assignIDs()
	}
	changes := make([]Change, 0, len(s.unresolved))
	for key, old := range s.unresolved {
		m := s.memories[key]
		sameRecord := old != nil && m != nil && old.Head == m.Head && old.Record.ID == m.Record.ID
		if old == m || sameRecord && slices.Equal(old.Notes.Cues, m.Notes.Cues) {
			continue
		}
		if !sameRecord { // cues alone are searched, but are in no view
			changes = append(changes, Change{key, old, m})
		}
		if _, noted := s.unindexed[key]; !noted {
			s.unindexed[key] = old
		}
		if m == nil { // nothing may find it
			s.updateDedupKeys(s.unindexed[key], nil)
			s.index.Delete(string(key[:]))
			delete(s.unindexed, key)
		}
	}
	s.unresolved = map[events.Key]*events.Memory{}
	return changes
}

// Index is the second half of Reindex: it updates matching and search for at most n memories. It reports
// whether any are left.
func (s *State) Index(n int) (more bool) {
	changes := make([]Change, 0, min(n, len(s.unindexed)))
	for key, old := range s.unindexed {
		if len(changes) == n {
			break
		}
		changes = append(changes, Change{key, old, s.memories[key]})
		delete(s.unindexed, key)
	}
	var matching sync.WaitGroup
	matching.Go(func() {
		for _, c := range changes {
			s.updateDedupKeys(c.Old, c.New)
		}
	})
	for _, c := range changes {
		s.index.Put(document(c.New))
	}
	matching.Wait()
	if more = len(s.unindexed) > 0; !more {
		s.unindexed = map[events.Key]*events.Memory{} // a map never shrinks
	}
	return more
}
