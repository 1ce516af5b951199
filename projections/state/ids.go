package state

import (
	"encoding/binary"
	"maps"
	"slices"

	"daybook/events"
)

// Devices that are apart can give two memories one id. What then holds is a function of the memories
// alone, so every device finds the same, in whatever order the events came:
//
//   - One that is as it was created, and says what a rival said at first, is the same fact saved twice.
//     It is that rival's twin, and is not shown.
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

// fact is the hash of what a record says.
func fact(r *events.Record) uint64 {
	title, content := titleTrait(r), contentTrait(r)
	return binary.BigEndian.Uint64(title[:]) ^ binary.BigEndian.Uint64(content[:])
}

// Folded returns the fold of a key's own revisions, whether or not it is shown that way, or nil.
func (s *State) Folded(key events.Key) *events.Memory {
	if m := s.aside[key]; m != nil {
		return m
	}
	return s.memories[key]
}

// Twins returns the memories that m stands for, by key.
func (s *State) Twins(m *events.Memory) (twins []*events.Memory) {
	for twin, shown := range s.twins {
		if shown == m.Key {
			twins = append(twins, s.aside[twin])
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

// refile takes the new fold of a key. It is shown at once where nothing can be in dispute, and else by
// assignIDs.
func (s *State) refile(m *events.Memory, created bool) {
	old := s.memories[m.Key]
	switch {
	case s.aside[m.Key] != nil, s.facts.Erased[m.Key]:
	case old == nil && s.free(placeOf(m)),
		// Only a creation, or the first change after one, can make or unmake a twin.
		old != nil && placeOf(old) == placeOf(m) && (len(s.aside) == 0 || !created && !untouched(old)):
		s.show(m.Key, m)
		return
	}
	s.setAside(m)
}

func (s *State) setAside(m *events.Memory) {
	s.aside[m.Key], s.disputed = m, true
	s.show(m.Key, nil)
}

// assignIDs settles every dispute afresh. Its cost grows with their number, not with the store.
func (s *State) assignIDs() {
	for _, m := range s.aside {
		s.show(m.Key, nil)
	}
	for _, m := range slices.Collect(maps.Values(s.aside)) {
		if holder := s.At(m.Record.Category, m.Record.ID); holder != nil {
			s.setAside(holder)
		}
	}
	claimants := slices.DeleteFunc(slices.SortedFunc(maps.Values(s.aside), byKey), func(m *events.Memory) bool { return s.facts.Erased[m.Key] })
	s.twins = s.findTwins(claimants)
	var losers []*events.Memory
	for _, m := range claimants {
		switch _, twin := s.twins[m.Key]; {
		case twin:
		case s.free(placeOf(m)):
			delete(s.aside, m.Key)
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
	s.disputed = false
}

func untouched(m *events.Memory) bool { return m.Head.Type == events.MemoryCreated && m.Active() }

// findTwins maps each twin among the claimants, which are sorted by key, to the memory that stands for
// it. One that has been changed comes first, so that no change is ever hidden.
func (s *State) findTwins(claimants []*events.Memory) map[events.Key]events.Key {
	type birth struct {
		place
		fact uint64
	}
	first, twins := map[birth]events.Key{}, map[events.Key]events.Key{}
	for _, m := range slices.Backward(claimants) {
		if said, known := s.facts.Births[m.Key]; known && !untouched(m) {
			first[birth{placeOf(m), said}] = m.Key
		}
	}
	for _, m := range claimants {
		if !untouched(m) {
			continue
		}
		b := birth{placeOf(m), fact(m.Record)}
		if shown, ok := first[b]; ok {
			twins[m.Key] = shown
		} else {
			first[b] = m.Key
		}
	}
	return twins
}
