package state

import "daybook/events"

// erased is the places of erased memories. The memories themselves need no removing: their revisions
// have no bodies by the time that the journal is folded again.
type erased map[events.Key]bool

func (x *erased) apply(e *events.Event) {
	if erasure := e.Body.Erasure; erasure != nil && !erasure.Place.IsZero() {
		put((*map[events.Key]bool)(x), erasure.Place, true)
	}
}

// Erased reports whether the memory at category/slug was erased. No other ever takes its place.
func (s *State) Erased(category events.Category, slug string) bool {
	return len(s.facts.Erased) > 0 && s.facts.Erased[events.PlaceKey(category, slug)]
}
