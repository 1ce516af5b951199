package search

import (
	"cmp"
	"slices"

	"daybook/projections/search/internal/terms"
)

// An Explanation shows why documents scored as they did, and why Recall spoke or stayed silent.
type Explanation struct {
	// Passage is the part of a long prompt that was taken as the query, if not all of it was.
	Passage   string      `json:"passage,omitempty"`
	Terms     []QueryTerm `json:"terms"`
	Documents []Breakdown `json:"documents"`
	Gate      Gate        `json:"gate"`
}

// A QueryTerm is the stem of a word in the prompt.
type QueryTerm struct {
	Term      string  `json:"term"`
	Documents int     `json:"documents"` // how many have it
	Weight    float64 `json:"weight"`
}

// A Breakdown is one document's score, which is the sum of its contributions.
type Breakdown struct {
	ID            string         `json:"id"`
	Score         float64        `json:"score"`
	Contributions []Contribution `json:"contributions"` // the largest first
}

// A Contribution is what one match added to a score.
type Contribution struct {
	// Term is a stem, "post*" for words that begin alike, or "a b" for two that stand close.
	Term  string  `json:"term"`
	Score float64 `json:"score"`
}

// A Gate is Recall's decision. It is open when Value reaches Threshold.
type Gate struct {
	Value     float64 `json:"value"`
	Threshold float64 `json:"threshold"`
	Open      bool    `json:"open"`
	Reason    string  `json:"reason"`
}

// Explain shows how Recall, with a nil keep, reads prompt, and how it scores each of the
// documents ids, active or not. It leaves out an ID that the index does not have.
func (x *Index) Explain(prompt string, ids []string) Explanation {
	r := x.read(prompt, 1, active(nil))
	ex := Explanation{Passage: r.passage, Terms: []QueryTerm{}, Documents: []Breakdown{}, Gate: x.verdict(r)}
	for _, w := range r.scorer.words {
		ex.Terms = append(ex.Terms, QueryTerm{Term: w.stem, Documents: len(w.exact.postings), Weight: w.exact.weight})
	}
	for _, id := range ids {
		if slot, ok := x.store.Slot(id); ok {
			ex.Documents = append(ex.Documents, r.scorer.breakdown(candidate{doc: x.store.Doc(slot), slot: slot}))
		}
	}
	return ex
}

func (x *Index) verdict(r reading) Gate {
	g := Gate{Value: r.fit, Threshold: x.threshold()}
	g.Open = g.Value >= g.Threshold
	switch {
	case g.Open:
		g.Reason = "the best memory matches enough of the prompt"
	case r.scorer.mass == 0:
		g.Reason = "the prompt has no word that names a subject"
	case len(r.ranked) == 0:
		g.Reason = "no active memory has any of the prompt's words"
	default:
		g.Reason = "the best memory matches too little of the prompt, or only its common words"
	}
	return g
}

func (s *scorer) breakdown(c candidate) Breakdown {
	b := Breakdown{ID: c.doc.ID, Contributions: []Contribution{}}
	s.parts(c, func(p part) {
		term := p.word.stem
		if p.family {
			term = terms.Family(term)
		} else if p.with != nil {
			term += " " + p.with.stem
		}
		b.Score += p.score
		b.Contributions = append(b.Contributions, Contribution{Term: term, Score: p.score * c.doc.Weight})
	})
	b.Score *= c.doc.Weight
	slices.SortStableFunc(b.Contributions, func(a, b Contribution) int { return cmp.Compare(b.Score, a.Score) })
	return b
}
