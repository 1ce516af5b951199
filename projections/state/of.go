package state

import "daybook/events"

// Of returns a state that holds the given memories and knows nothing else, so that those of an earlier
// time can be searched.
func Of(seq uint64, memories []*events.Memory) *State {
	s := New()
	s.facts.Seq = seq
	for _, m := range memories {
		s.show(m.Key, m)
	}
	s.Reindex()
	return s
}
