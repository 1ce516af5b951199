package search

import (
	"cmp"
	"slices"
	"sync"

	"daybook/projections/search/internal/inverted"
	"daybook/projections/search/internal/terms"
)

// BM25's k1 and b. Only the body is normalized by length.
const (
	saturation = 2.0
	lengthBias = 0.75
)

// shortlist is how many documents get a full score, unless more are asked for.
const shortlist = 32

// A candidate is a document with its score.
type candidate struct {
	doc   *inverted.Doc
	slot  uint32
	raw   float64
	score float64 // raw, times the weight of the document
}

func byScore(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(a.doc.ID, b.doc.ID)
}

// A scorer scores documents for one query.
type scorer struct {
	*query
	counter *pairCounter
	perTerm float64 // what each term of a body adds to its length norm
}

// rank scores in two steps: every document by the query's words, then a shortlist in full.
// A document's score does not depend on limit or admit.
func (x *Index) rank(q *query, limit int, admit filter) (*scorer, []candidate) {
	s := &scorer{query: q, counter: newPairCounter(q), perTerm: lengthBias / x.store.MeanBody()}
	sums := x.newSums()
	defer sums.release()
	onlyFunction := q.mass == 0
	for _, w := range q.words {
		if w.kind == terms.Function && !onlyFunction { // long lists that would change little
			continue
		}
		for _, c := range [...]clause{w.exact, w.family} {
			for _, p := range c.postings {
				sums.bySlot[p.Slot] += c.weight * s.strength(p)
			}
		}
	}

	ranked := x.top(sums, shortlist, func(*inverted.Doc) bool { return true })
	x.weighPairs(s, ranked)
	if limit > shortlist || slices.ContainsFunc(ranked, func(c candidate) bool { return !admit(c.doc) }) {
		ranked = x.top(sums, max(limit, shortlist), admit)
	}
	for i := range ranked {
		c := &ranked[i]
		s.parts(*c, func(p part) { c.raw += p.score })
		c.score = c.raw * c.doc.Weight
	}
	slices.SortFunc(ranked, byScore)
	return s, ranked
}

// weighPairs multiplies the weight of each pair by its rarity. A document that has a pair has
// both its words, so the best documents by words are the ones to count in.
func (x *Index) weighPairs(s *scorer, best []candidate) {
	docs := make([]int, len(s.pairs))
	for _, c := range best {
		for i, p := range s.counter.count(c.doc) {
			if p.Head > 0 || p.Body > 0 {
				docs[i]++
			}
		}
	}
	for i := range s.pairs {
		s.pairs[i].weight *= x.rarity(docs[i], s.pairs[i].kind)
	}
}

// strength is BM25's term frequency factor: 1 for a single mention in a body of mean length.
func (s *scorer) strength(p inverted.Posting) float64 {
	norm := 1 - lengthBias + s.perTerm*float64(p.Length)
	mentions := float64(p.Head)*norm + float64(p.Body)
	return (saturation + 1) * mentions / (mentions + saturation*norm)
}

// A part is what one match adds to a document's raw score.
type part struct {
	word   *word
	family bool  // the match is with a word that begins like word
	with   *word // the other word, if the match is of a pair
	score  float64
}

// parts reports every match in a document, in an order that only the query decides.
func (s *scorer) parts(c candidate, report func(part)) {
	add := func(p part, weight float64, mentions inverted.Posting) {
		if mentions.Head > 0 || mentions.Body > 0 {
			p.score = weight * s.strength(mentions)
			report(p)
		}
	}
	for i := range s.words {
		w := &s.words[i]
		add(part{word: w}, w.exact.weight, w.exact.postings.Find(c.slot))
		add(part{word: w, family: true}, w.family.weight, w.family.postings.Find(c.slot))
	}
	for i, mentions := range s.counter.count(c.doc) {
		p := s.pairs[i]
		add(part{word: &s.words[p.a], with: &s.words[p.b]}, p.weight, mentions)
	}
}

// sums holds a running score for every slot. They are pooled, since one is as large as the store.
type sums struct{ bySlot []float64 }

var sumsPool = sync.Pool{New: func() any { return new(sums) }}

func (x *Index) newSums() *sums {
	s := sumsPool.Get().(*sums)
	n := x.store.Slots()
	s.bySlot = slices.Grow(s.bySlot[:0], n)[:n]
	clear(s.bySlot)
	return s
}

func (s *sums) release() { sumsPool.Put(s) }

// top returns the n admitted documents with the highest weighted sums, best first.
func (x *Index) top(sums *sums, n int, admit filter) []candidate {
	n = min(n, len(sums.bySlot))
	best := make([]candidate, 0, 2*n)
	var floor candidate // the last of the best n so far, once there are that many
	for slot, weight := range x.store.Weights() {
		sum := sums.bySlot[slot]
		if sum*weight < floor.score || sum == 0 {
			continue
		}
		c := candidate{doc: x.store.Doc(uint32(slot)), slot: uint32(slot), score: sum * weight}
		if floor.doc != nil && byScore(c, floor) > 0 || !admit(c.doc) {
			continue
		}
		if best = append(best, c); len(best) == cap(best) {
			slices.SortFunc(best, byScore)
			best, floor = best[:n], best[n-1]
		}
	}
	slices.SortFunc(best, byScore)
	return best[:min(n, len(best))]
}
