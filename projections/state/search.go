package state

import (
	"daybook/events"
	"daybook/projections/search"
)

// A Hit is a memory and how well it matches.
type Hit struct {
	*events.Memory
	Score float64
}

// A Filter chooses memories.
type Filter func(*events.Memory) bool

// Search ranks the memories that pass keep against a query.
func (s *State) Search(query string, limit int, keep Filter) []Hit {
	return s.hits(s.index.Search(query, limit, s.byID(keep)))
}

// Recall returns the active memories that really fit a prompt, which often is none.
func (s *State) Recall(prompt string, limit int, keep Filter) []Hit {
	return s.hits(s.index.Recall(prompt, limit, s.byID(keep)))
}

// Similar returns the active memories that resemble r.
func (s *State) Similar(r *events.Record, limit int, keep Filter) []Hit {
	return s.hits(s.index.Similar(document(&events.Memory{Record: r}), limit, s.byID(keep)))
}

// Snippet returns the passage of the memory that matches a query best, in at most n characters.
func (h Hit) Snippet(query string, n int) string { return search.Snippet(document(h.Memory), query, n) }

func (s *State) byID(keep Filter) func(string) bool {
	return func(id string) bool { return keep(s.indexed(id)) }
}

func (s *State) indexed(id string) *events.Memory { return s.memories[events.Key([]byte(id))] }

func (s *State) hits(ranked []search.Hit) []Hit {
	hits := make([]Hit, len(ranked))
	for i, h := range ranked {
		hits[i] = Hit{s.indexed(h.ID), h.Score}
	}
	return hits
}

func document(m *events.Memory) search.Document {
	d := search.Document{
		ID: string(m.Key[:]), Title: m.Record.Title, Tags: m.Record.Topics(),
		Cues: m.Notes.Cues, Files: m.Record.RelatedFiles, Active: m.Active(),
	}
	for _, section := range m.Record.Sections() {
		if !section.Fixed {
			d.Body = append(d.Body, section.Lines...)
		}
	}
	return d
}
