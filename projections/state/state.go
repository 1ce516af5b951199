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

	"daybook/events"
	"daybook/internal/lib/related"
	"daybook/projections/agents"
	"daybook/projections/search"
)

// State is the fold of a journal's first Seq events.
type State struct {
	facts    facts
	memories map[events.Key]*events.Memory // as they are shown
	shadowed map[events.Key]*events.Memory // the originals of those that are renamed or hidden
	twins    map[events.Key]events.Key     // each twin, and the memory that stands for it

	earlyCues map[events.Key][]events.Event // cues and marks that came before their memory's first revision

	erasing, clashing bool // there is work for ResolveIDs

	// Derived from memories.
	categories map[events.Category]map[string]*events.Memory // by slug
	active     map[events.Category]int
	dedupKeys  map[dedupKey][]events.Key
	replaced   map[events.Key][]events.Key // the superseded memories, by the FileKey that they name
	index      *search.Index
	related    related.Index[events.Key]
	unresolved map[events.Key]*events.Memory // changed since ResolveIDs, each with what it was before
	unindexed  map[events.Key]*events.Memory // the same, since matching and search last saw it
}

// facts is what the state knows besides the memories. A snapshot stores it as it is, so its fields are
// exported. They hold no text, which would outlive an erasure: only ids, numbers and sequence numbers.
type facts struct {
	Seq       uint64               `json:"seq"`
	Pending   map[events.ID]uint64 `json:"pending"` // unanswered proposals, and their sequence numbers
	Receipts  receipts             `json:"receipts"`
	Captures  captures             `json:"captures"`
	Config    events.Ref           `json:"config"` // the latest change of configuration
	Imports   imports              `json:"imports"`
	Inherited bool                 `json:"inherited"` // the first memory came from a file
	Agents    agents.Index         `json:"agents"`

	Lamport      uint64                `json:"lamport"`
	FirstContent map[events.Key]uint64 `json:"births"` // the contentHash of each memory as it was created
	Forks        forks                 `json:"forks"`
	Erased       map[events.Key]bool   `json:"erased"` // the keys and the places of erased memories
	LastErasure  uint64                `json:"last_erasure"`

	FileKeys map[events.Key]events.Key `json:"file_keys"` // each FileKey that is not its memory's key, and that key
}

// New returns the state of an empty journal.
func New() *State {
	s := &State{
		memories:   map[events.Key]*events.Memory{},
		shadowed:   map[events.Key]*events.Memory{},
		facts:      facts{Pending: map[events.ID]uint64{}},
		categories: map[events.Category]map[string]*events.Memory{},
		active:     map[events.Category]int{},
		dedupKeys:  map[dedupKey][]events.Key{},
		replaced:   map[events.Key][]events.Key{},
		index:      search.New(),
		unresolved: map[events.Key]*events.Memory{},
		unindexed:  map[events.Key]*events.Memory{},
	}
	for _, c := range events.Categories() {
		s.categories[c] = map[string]*events.Memory{}
	}
	return s
}

// Fold applies a run of events, and then calls Reindex.
func (s *State) Fold(run iter.Seq2[events.Event, error]) error {
	defer s.Reindex()
	for e, err := range run {
		if err != nil {
			return err
		}
		s.Apply(&e)
	}
	return nil
}

// Apply folds in the next event. Clashing ids, matching and search lag behind until Reindex, so that a replay
// indexes each memory once and not once for each revision.
func (s *State) Apply(e *events.Event) {
	s.facts.Seq, s.facts.Lamport = e.Seq, max(s.facts.Lamport, e.Lamport)
	if !e.Pulled() { // a teammate's event answers nothing here, whatever it names as its cause
		s.track(e)
	}
	switch {
	case e.Type == events.MemoryErased:
		s.erase(e)
	case e.Type == events.MemoryReconciled: // even without its body, which may have named an erased memory
		s.facts.Forks.apply(s.Folded(e.Key), e)
	case e.Type == events.MemoryCued, e.Type.IsMark():
		s.annotate(e)
	case e.Erased:
	case e.Type.IsRevision():
		s.revise(e)
	}
}

// track follows this journal's own requests and their answers.
func (s *State) track(e *events.Event) {
	s.facts.Captures.apply(e, s.facts.Pending[e.Cause])
	s.facts.Agents.Apply(e)
	s.facts.Imports.apply(e)
	if _, answers := s.facts.Pending[e.Cause]; answers {
		delete(s.facts.Pending, e.Cause)
		s.facts.Receipts.add(e.Cause, e.Seq)
	}
	switch e.Type {
	case events.MemoryProposed:
		s.facts.Pending[e.ID] = e.Seq
		return
	case events.ConfigChanged:
		s.facts.Config = e.Ref()
	}
	if e.Actor.Kind == events.ActorUser || e.Actor.Kind == events.ActorAgent {
		s.facts.Receipts.add(e.ID, e.Seq)
	}
}

func (s *State) revise(e *events.Event) {
	if len(s.memories)+len(s.shadowed) == 0 {
		s.facts.Inherited = e.Actor.Kind == events.ActorFile && !e.Pulled()
	}
	old, created := s.Folded(e.Key), e.Type == events.MemoryCreated
	if created {
		put(&s.facts.FirstContent, e.Key, max(s.facts.FirstContent[e.Key], contentHash(e.Body.Record)))
	}
	s.facts.Forks.apply(old, e)
	s.noteFileKey(e)
	s.putFolded(s.withEarlyCues(events.Apply(old, e)), created)
}

// show makes m what readers get for a key. With nil they get nothing.
func (s *State) show(key events.Key, m *events.Memory) {
	if _, noted := s.unresolved[key]; !noted {
		s.unresolved[key] = s.memories[key]
	}
	s.store(key, m)
}

// store stores m without queuing it for reindexing.
func (s *State) store(key events.Key, m *events.Memory) {
	s.link(key, s.memories[key], m)
	var before, after []string
	if old := s.memories[key]; old != nil {
		before = old.Record.RelatedFiles
		if old.Active() {
			s.active[old.Record.Category]--
		}
		if m == nil || placeOf(m) != placeOf(old) {
			delete(s.memories, key)
			delete(s.categories[old.Record.Category], old.Record.ID)
		}
	}
	if m != nil {
		after = m.Record.RelatedFiles
		if m.Active() {
			s.active[m.Record.Category]++
		}
		s.memories[key], s.categories[m.Record.Category][m.Record.ID] = m, m
	}
	s.related.Put(key, before, after)
}

// Seq returns the sequence number of the last event applied.
func (s *State) Seq() uint64 { return s.facts.Seq }

// Lamport returns the highest Lamport counter of the events applied.
func (s *State) Lamport() uint64 { return s.facts.Lamport }

// Memory returns the memory with the given key, or the one whose twin it is, or nil.
func (s *State) Memory(key events.Key) *events.Memory {
	if shown, twin := s.twins[key]; twin {
		key = shown
	}
	return s.memories[key]
}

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
