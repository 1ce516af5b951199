package state

import (
	"slices"

	"daybook/events"
)

// annotate folds in cues or a mark. One that comes before its memory waits for it: an erasure can move a
// revision to the end of a team's stream.
func (s *State) annotate(e *events.Event) {
	if m := s.Folded(e.Key); m != nil {
		s.putFolded(events.Apply(m, e), false)
	} else if !e.Erased {
		put(&s.earlyCues, e.Key, append(s.earlyCues[e.Key], *e))
	}
}

// withEarlyCues returns m after the cues and marks that came before it.
func (s *State) withEarlyCues(m *events.Memory) *events.Memory {
	for _, e := range s.earlyCues[m.Key] {
		m = events.Apply(m, &e)
	}
	delete(s.earlyCues, m.Key)
	return m
}

// PendingCueErasures returns the keys of the erased memories of which the journal holds cues or marks, and no
// revision. PendingErasures has all others.
func (s *State) PendingCueErasures() (keys []events.Key) {
	for key := range s.earlyCues {
		if s.facts.Erased[key] {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, events.Key.Compare)
	return keys
}
