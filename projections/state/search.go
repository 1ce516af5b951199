package state

import (
	"daybook/events"
	"daybook/projections/search"
)

// lapsedWeight ranks a memory that no longer applies below an equal match that does.
const lapsedWeight = 0.5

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
//
// Deprecated: It goes by words alone, with a gate of its own. daybook's recall builds on MatchWords.
func (s *State) Recall(prompt string, limit int, keep Filter) []Hit {
	return s.hits(s.index.Recall(prompt, limit, s.byID(keep)))
}

// Shortlist returns the active memories that might fit a prompt, for a better judge than Recall to
// choose from, and whether Recall would have returned any.
//
// Deprecated: It goes by words alone, with a gate of its own. daybook's recall builds on MatchWords.
func (s *State) Shortlist(prompt string, limit int, keep Filter) (hits []Hit, fits bool) {
	ranked, fits := s.index.Shortlist(prompt, limit, s.byID(keep))
	return s.hits(ranked), fits
}

// MatchWords is Search with scores that are comparable between prompts, as search.Index.Match gives them.
func (s *State) MatchWords(prompt string, limit int, keep Filter) (hits []Hit, words int) {
	ranked, words := s.index.Match(prompt, limit, s.byID(keep))
	return s.hits(ranked), words
}

// Respell corrects the typos in text that are one slip away from a word of some memory. It leaves alone
// the words that isWord knows.
func (s *State) Respell(text string, isWord func(string) bool) string {
	return s.index.Respell(text, isWord)
}

// Explain shows how recall reads a prompt, and how each of the hits came by its score.
func (s *State) Explain(prompt string, hits []Hit) search.Explanation {
	ids := make([]string, len(hits))
	for i, h := range hits {
		ids[i] = string(h.Key[:])
	}
	return s.index.Explain(prompt, ids)
}

// Covering returns the active memories whose related files cover one of the spellings of a file, in
// no order. A memory scores 1 if it names the file itself, and less the wider its entry is. The files of a
// superseded memory count for the one that stands for it.
func (s *State) Covering(keep Filter, spellings ...string) []Hit {
	scores := map[events.Key]float64{}
	for _, file := range spellings {
		for key, distance := range s.related.Covering(file) {
			if m := s.Current(s.memories[key]); m != nil {
				scores[m.Key] = max(scores[m.Key], 1/float64(1+distance))
			}
		}
	}
	var hits []Hit
	for key, score := range scores {
		if m := s.memories[key]; keep(m) {
			hits = append(hits, Hit{m, score * weight(m.Record)})
		}
	}
	return hits
}

// Lapsed returns the word by which a record says that it no longer applies, or "" if it does apply:
// deprecated, superseded, resolved, wont_fix or inactive.
func Lapsed(r *events.Record) string {
	switch c := r.Content.(type) {
	case *events.Decision:
		if c.Status == "deprecated" || c.Status == "superseded" {
			return c.Status
		}
	case *events.TechDebt:
		if c.Status == "resolved" || c.Status == "wont_fix" {
			return c.Status
		}
	case *events.Constraint:
		if !c.Active {
			return "inactive"
		}
	}
	return ""
}

func weight(r *events.Record) float64 {
	if Lapsed(r) != "" {
		return lapsedWeight
	}
	return 1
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
		Cues: m.Notes.Cues, Files: m.Record.RelatedFiles, Active: m.Active(), Weight: weight(m.Record),
	}
	for _, section := range m.Record.Sections() {
		if !section.Fixed {
			d.Body = append(d.Body, section.Lines...)
		}
	}
	return d
}
