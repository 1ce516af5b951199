package state

import (
	"encoding/binary"
	"maps"
	"slices"

	"daybook/events"
)

// Two devices that have not synced can give two memories the same id. These rules depend only on the memories,
// so every device gets the same result, in whatever order the events came:
//
//   - An unchanged memory that says what the other said when it was created is the same fact saved twice.
//     It is the other's twin, and is not shown.
//   - Of the others the lowest key keeps the id, and the rest are renamed.
//   - An erased memory is not shown, and no other has its id.

// firstDigits is how much of its key a renamed memory shows, unless that id is taken too.
const firstDigits = 6

// A place is an id within its category.
type place struct {
	events.Category
	slug string
}

func placeOf(m *events.Memory) place { return place{m.Record.Category, m.Record.ID} }

// contentHash returns a hash of a record's title and content.
func contentHash(r *events.Record) uint64 {
	title, content := titleKey(r), contentKey(r)
	return binary.BigEndian.Uint64(title[:]) ^ binary.BigEndian.Uint64(content[:])
}

// Folded returns the memory as its own revisions describe it, or nil. Unlike Memory, it returns one that is
// hidden, and never a renamed id.
func (s *State) Folded(key events.Key) *events.Memory {
	if m := s.shadowed[key]; m != nil {
		return m
	}
	return s.memories[key]
}

// Twins returns the hidden duplicates of m, sorted by key.
func (s *State) Twins(m *events.Memory) (twins []*events.Memory) {
	for twin, shown := range s.twins {
		if shown == m.Key {
			twins = append(twins, s.shadowed[twin])
		}
	}
	slices.SortFunc(twins, byKey)
	return twins
}

func byKey(a, b *events.Memory) int { return a.Key.Compare(b.Key) }

// free reports whether a memory could be shown at a place.
func (s *State) free(p place) bool {
	return s.At(p.Category, p.slug) == nil && !s.Erased(p.Category, p.slug)
}

// putFolded stores a memory after a revision. It is shown at once if its id cannot clash with another.
// Otherwise it is shadowed until assignIDs decides.
func (s *State) putFolded(m *events.Memory, created bool) {
	old := s.memories[m.Key]
	switch {
	case s.shadowed[m.Key] != nil, s.facts.Erased[m.Key]:
	case old == nil && s.free(placeOf(m)),
		// Only a creation, or the first change after one, can make or unmake a twin.
		old != nil && placeOf(old) == placeOf(m) && (len(s.shadowed) == 0 || !created && !untouched(old)):
		s.show(m.Key, m)
		return
	}
	s.shadow(m)
}

func (s *State) shadow(m *events.Memory) {
	s.shadowed[m.Key], s.clashing = m, true
	s.show(m.Key, nil)
}

// assignIDs decides every clash of ids afresh. Its cost grows with the number of clashes, not with the store.
func (s *State) assignIDs() {
	for _, m := range s.shadowed {
		s.show(m.Key, nil)
	}
	for _, m := range slices.Collect(maps.Values(s.shadowed)) {
		if holder := s.At(m.Record.Category, m.Record.ID); holder != nil {
			s.shadow(holder)
		}
	}
	claimants := slices.DeleteFunc(slices.SortedFunc(maps.Values(s.shadowed), byKey), func(m *events.Memory) bool { return s.facts.Erased[m.Key] })
	s.twins = s.findTwins(claimants)
	var losers []*events.Memory
	for _, m := range claimants {
		switch _, twin := s.twins[m.Key]; {
		case twin:
		case s.free(placeOf(m)):
			delete(s.shadowed, m.Key)
			s.show(m.Key, m)
		default:
			losers = append(losers, m)
		}
	}
	for _, m := range losers {
		for digits := firstDigits; digits <= 2*len(m.Key) && s.memories[m.Key] == nil; digits += 2 {
			if renamed := m.Renamed(digits); s.free(placeOf(renamed)) {
				s.show(m.Key, renamed)
			}
		}
	}
	s.clashing = false
}

func untouched(m *events.Memory) bool { return m.Head.Type == events.MemoryCreated && m.Active() }

// findTwins maps each twin among the claimants, which are sorted by key, to the memory that stands for
// it. One that has been changed comes first, so that no change is ever hidden.
func (s *State) findTwins(claimants []*events.Memory) map[events.Key]events.Key {
	type original struct {
		place
		contentHash uint64
	}
	first, twins := map[original]events.Key{}, map[events.Key]events.Key{}
	for _, m := range slices.Backward(claimants) {
		if said, known := s.facts.FirstContent[m.Key]; known && !untouched(m) {
			first[original{placeOf(m), said}] = m.Key
		}
	}
	for _, m := range claimants {
		if !untouched(m) {
			continue
		}
		b := original{placeOf(m), contentHash(m.Record)}
		if shown, ok := first[b]; ok {
			twins[m.Key] = shown
		} else {
			first[b] = m.Key
		}
	}
	return twins
}
