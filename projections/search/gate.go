package search

import (
	"math"
	"slices"

	"daybook/projections/search/internal/terms"
)

// The fit that a prompt needs rises from the first of these toward the second as the store
// grows, since each document is one more chance to match by accident.
const (
	smallStoreFit = 1.0
	largeStoreFit = 1.9
	halfwayDocs   = 100
)

const (
	// crowdRank is the place in the ranking that shows what any document scores for a prompt.
	// The places above it are left for memories that rightly share an answer.
	crowdRank   = 4
	crowdWeight = 0.5
	// everydayOnly is what a match is worth when none of its words is specific.
	everydayOnly = 0.5
	// subjectWeight is the gain for naming what the whole store is about.
	subjectWeight = 2
	// The evidence asked of a prompt grows with this power of its mass: a longer prompt must
	// match more, but no memory answers all of it. baseMass keeps one word from being too easy.
	massPower = 0.4
	baseMass  = 0.25
)

// runnerUp is the share of the best raw score that a further document needs to be recalled.
const runnerUp = 0.625

// lenience is the share of the threshold, and of runnerUp, that is enough for a shortlist.
const lenience = 0.4

// within returns the ranked documents that have at least a share of the best raw score.
func (r reading) within(share float64) []candidate {
	return slices.DeleteFunc(r.ranked, func(c candidate) bool { return c.raw < share*r.best.raw })
}

func (x *Index) threshold() float64 {
	n := float64(x.store.Len())
	return smallStoreFit + (largeStoreFit-smallStoreFit)*n/(n+halfwayDocs)
}

// fit says how well best, one of ranked, answers the query. It starts from the document's score
// for words other than grammar, and weighs three things that the score leaves out:
//
//   - how much of the query there was to match;
//   - whether the document stands out, or a crowd of others matches as well;
//   - whether the query names a subject of the store: a specific word that many documents have
//     does little to rank them, but shows that the prompt is about this project.
func (x *Index) fit(s *scorer, best candidate, ranked []candidate) float64 {
	var evidence, subject float64
	var specific bool
	s.parts(best, func(p part) {
		if p.word.kind != terms.Function || p.with != nil && p.with.kind != terms.Function {
			evidence += p.score
		}
		specific = specific || p.word.kind == terms.Specific
		if p.word.kind == terms.Specific && p.with == nil && !p.family {
			others := float64(len(p.word.exact.postings) - 1)
			subject = max(subject, p.word.share*others/(float64(x.store.Len())+priorDocs))
		}
	})
	if !specific {
		evidence *= everydayOnly
	}
	standsOut := 1 - crowdWeight*crowd(ranked)/best.raw
	return evidence * standsOut * (1 + subjectWeight*subject) / math.Pow(baseMass+s.mass, massPower)
}

// crowd returns the raw score at crowdRank, or 0 if fewer documents match.
func crowd(ranked []candidate) float64 {
	if len(ranked) < crowdRank {
		return 0
	}
	raws := make([]float64, len(ranked))
	for i, c := range ranked {
		raws[i] = c.raw
	}
	slices.Sort(raws)
	return raws[len(raws)-crowdRank]
}
