package state

import (
	"cmp"
	"slices"

	"daybook/events"
)

// link keeps State.replaced true when the memory that is shown for a key goes from old to m. Either may be nil.
func (s *State) link(key events.Key, old, m *events.Memory) {
	if old != nil {
		if successor, ok := old.Record.SupersededBy(); ok {
			s.replaced[successor] = slices.DeleteFunc(s.replaced[successor], func(other events.Key) bool { return other == key })
		}
	}
	if m != nil {
		if successor, ok := m.Record.SupersededBy(); ok {
			s.replaced[successor] = append(s.replaced[successor], key)
		}
	}
}

// noteFileKey remembers a FileKey that is not its memory's key. Only a file or an import can bring that about.
func (s *State) noteFileKey(e *events.Event) {
	if by := e.Author().Kind; by != events.ActorFile && by != events.ActorImport {
		return
	}
	if key := (&events.Memory{Record: e.Body.Record}).FileKey(); key != e.Key {
		put(&s.facts.FileKeys, key, e.Key)
	}
}

// Successor returns the memory that superseded m, in any status. It returns nil if none did, or if that one is
// erased or has not arrived.
func (s *State) Successor(m *events.Memory) *events.Memory {
	key, ok := m.Record.SupersededBy()
	if !ok {
		return nil
	}
	return cmp.Or(s.Memory(key), s.Memory(s.facts.FileKeys[key]))
}

// Current returns the active memory that stands for m: m itself, or the last of the chain that superseded it.
// It returns nil if there is none.
func (s *State) Current(m *events.Memory) *events.Memory {
	// Two devices can each supersede the other's choice, so a chain may be a circle.
	for steps := len(s.replaced); m != nil && steps >= 0; steps-- {
		if m.Active() {
			return m
		}
		m = s.Successor(m)
	}
	return nil
}

// Replaced returns the memories that m superseded, the latest first.
func (s *State) Replaced(m *events.Memory) (replaced []*events.Memory) {
	if len(s.replaced) == 0 {
		return nil
	}
	for _, same := range append(s.Twins(m), m) {
		for _, key := range s.replaced[same.FileKey()] {
			replaced = append(replaced, s.memories[key])
		}
	}
	slices.SortFunc(replaced, func(a, b *events.Memory) int {
		return cmp.Or(cmp.Compare(b.RetiredAt(), a.RetiredAt()), byKey(a, b))
	})
	return replaced
}
