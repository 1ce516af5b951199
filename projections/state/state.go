// Package state folds the journal into what is true now: every memory, the proposals that wait for an
// answer, and what became of recent requests.
//
// A State is not safe for use while it is being changed. The memories that it returns are immutable,
// and stay valid after that.
package state

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"daybook/events"
	"daybook/internal/related"
	"daybook/projections/agents"
	"daybook/projections/search"
)

// State is the fold of a journal's first Seq events.
type State struct {
	facts    facts
	memories map[events.Key]*events.Memory

	// Derived from memories.
	categories map[events.Category]map[string]*events.Memory // by slug
	active     map[events.Category]int
	traits     map[trait][]events.Key
	index      *search.Index
	related    related.Index
	unsettled  map[events.Key]*events.Memory // changed since Settle, each with what it was before
}

// facts is what the state knows besides the memories. A snapshot stores it as it is, so its fields are
// exported. They hold no text, which would outlive an erasure: only ids, numbers and sequence numbers.
type facts struct {
	Seq       uint64               `json:"seq"`
	Pending   map[events.ID]uint64 `json:"pending"` // unanswered proposals, and their sequence numbers
	Receipts  receipts             `json:"receipts"`
	Captures  captures             `json:"captures"`
	Config    events.Ref           `json:"config"` // the latest change of configuration
	Erased    erased               `json:"erased"`
	Imports   imports              `json:"imports"`
	Inherited bool                 `json:"inherited"` // the first memory came from a file
	Agents    agents.Index         `json:"agents"`
}

// New returns the state of an empty journal.
func New() *State {
	s := &State{
		memories:   map[events.Key]*events.Memory{},
		facts:      facts{Pending: map[events.ID]uint64{}},
		categories: map[events.Category]map[string]*events.Memory{},
		active:     map[events.Category]int{},
		traits:     map[trait][]events.Key{},
		index:      search.New(),
		unsettled:  map[events.Key]*events.Memory{},
	}
	for _, c := range events.Categories() {
		s.categories[c] = map[string]*events.Memory{}
	}
	return s
}

// Fold applies a run of events and settles.
func (s *State) Fold(run iter.Seq2[events.Event, error]) error {
	defer s.Settle()
	for e, err := range run {
		if err != nil {
			return err
		}
		s.Apply(&e)
	}
	return nil
}

// Apply folds in the next event. Matching and search lag behind until Settle, so that a replay
// indexes each memory once and not once for each revision.
func (s *State) Apply(e *events.Event) {
	s.facts.Seq = e.Seq
	s.facts.Captures.apply(e, s.facts.Pending[e.Cause])
	s.facts.Agents.Apply(e)
	s.facts.Erased.apply(e)
	s.facts.Imports.apply(e)
	if _, answers := s.facts.Pending[e.Cause]; answers {
		delete(s.facts.Pending, e.Cause)
		s.facts.Receipts.add(e.Cause, e.Seq)
	}
	switch {
	case e.Type == events.MemoryProposed:
		s.facts.Pending[e.ID] = e.Seq
		return
	case e.Type == events.ConfigChanged:
		s.facts.Config = e.Ref()
	case e.Type.IsRevision() && !e.Erased:
		s.revise(e)
	}
	if e.Actor.Kind == events.ActorUser || e.Actor.Kind == events.ActorAgent {
		s.facts.Receipts.add(e.ID, e.Seq)
	}
}

func (s *State) revise(e *events.Event) {
	if len(s.memories) == 0 {
		s.facts.Inherited = e.Actor.Kind == events.ActorFile
	}
	old := s.memories[e.Key]
	if _, noted := s.unsettled[e.Key]; !noted {
		s.unsettled[e.Key] = old
	}
	s.file(old, events.Apply(old, e))
}

// file puts m in the place of old, which may be nil.
func (s *State) file(old, m *events.Memory) {
	s.memories[m.Key] = m
	s.relate(old, m)
	s.categories[m.Record.Category][m.Record.ID] = m
	if old != nil && old.Active() {
		s.active[old.Record.Category]--
	}
	if m.Active() {
		s.active[m.Record.Category]++
	}
}

// Settle brings matching and search up to date with the events applied.
func (s *State) Settle() {
	var matching sync.WaitGroup
	matching.Go(func() {
		for key, old := range s.unsettled {
			s.retrait(old, s.memories[key])
		}
	})
	for key := range s.unsettled {
		s.index.Put(document(s.memories[key]))
	}
	matching.Wait()
	s.unsettled = map[events.Key]*events.Memory{}
}

// Seq returns the sequence number of the last event applied.
func (s *State) Seq() uint64 { return s.facts.Seq }

// Memory returns the memory with the given key, or nil.
func (s *State) Memory(key events.Key) *events.Memory { return s.memories[key] }

// At returns the memory whose view is, or was, at category/slug, or nil.
func (s *State) At(category events.Category, slug string) *events.Memory {
	return s.categories[category][slug]
}

// All returns every memory, in no order.
func (s *State) All() iter.Seq[*events.Memory] { return maps.Values(s.memories) }

// In returns the memories of a category, in no order.
func (s *State) In(category events.Category) iter.Seq[*events.Memory] {
	return maps.Values(s.categories[category])
}

// Active returns the number of active memories in a category.
func (s *State) Active(category events.Category) int { return s.active[category] }

// Sorted returns the memories that pass keep, by category and then by slug.
func (s *State) Sorted(keep func(*events.Memory) bool) []*events.Memory {
	var all []*events.Memory
	for _, category := range events.Categories() {
		start := len(all)
		for m := range s.In(category) {
			if keep(m) {
				all = append(all, m)
			}
		}
		slices.SortFunc(all[start:], func(a, b *events.Memory) int { return cmp.Compare(a.Record.ID, b.Record.ID) })
	}
	return all
}

// Pending reports whether id is a proposal that has no answer yet.
func (s *State) Pending(id events.ID) bool {
	_, ok := s.facts.Pending[id]
	return ok
}

// FirstPending returns where a consumer of proposals has to start.
func (s *State) FirstPending() uint64 {
	first := s.facts.Seq + 1
	for _, seq := range s.facts.Pending {
		first = min(first, seq)
	}
	return first
}

// ConfigChange returns the latest config.changed event, if there is one.
func (s *State) ConfigChange() events.Ref { return s.facts.Config }

// Inherited reports whether the store began with files that were there before the journal.
func (s *State) Inherited() bool { return s.facts.Inherited }
