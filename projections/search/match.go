package search

import (
	"math"

	"daybook/projections/search/internal/terms"
)

// lengthPower is how fast a match loses worth as the prompt grows. A long prompt has more chances to
// match by accident, but no memory answers all of it.
const lengthPower = 0.25

// Match is Search for a caller that weighs the words against other evidence. Its scores are comparable
// from one prompt to the next, and they leave out the documents' weights. It also returns how many
// different words the prompt has, not counting grammar.
func (x *Index) Match(prompt string, limit int, keep func(id string) bool) (found []Hit, words int) {
	r := x.read(prompt, limit, anyStatus(keep))
	scale := 1 / math.Pow(baseMass+r.scorer.mass, lengthPower)
	if r.passage != "" {
		scale *= passageDiscount
	}
	for _, c := range r.ranked[:max(0, min(limit, len(r.ranked)))] {
		found = append(found, Hit{ID: c.doc.ID, Score: scale * c.raw * r.scorer.telling(c)})
	}
	return found, r.words
}

// telling returns 1, or less for a document that has just one of the query's words, and that an everyday one.
// "Review this" is about a rule on reviews, but "use a darker blue" is not about "use PostgreSQL".
func (s *scorer) telling(c candidate) float64 {
	var matched, missed int
	for _, w := range s.words {
		switch p := w.exact.postings.Find(c.slot); {
		case w.kind == terms.Function:
		case p.Head == 0 && p.Body == 0:
			missed++
		case w.kind == terms.Specific:
			return 1
		default:
			matched++
		}
	}
	if matched == 1 && missed > 0 {
		return everydayOnly
	}
	return 1
}

// contentWords counts the words of a query that are not grammar. The parts of an identifier count as one.
func (q *query) contentWords() int {
	var count float64
	for _, w := range q.words {
		if w.kind != terms.Function {
			count += w.share
		}
	}
	return int(math.Round(count))
}
