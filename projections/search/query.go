package search

import (
	"cmp"
	"math"
	"slices"

	"daybook/projections/search/internal/inverted"
	"daybook/projections/search/internal/terms"
)

// What a match is worth, beside a match of a specific word.
const (
	everydayWeight = 0.8
	functionWeight = 0.3
	familyWeight   = 0.3
)

// Before a store has shown how rare a word is, it counts as if it had been seen in this
// share of priorDocs further documents.
const (
	priorDocs     = 30.0
	priorSpecific = 0.005
	priorEveryday = 0.1
)

// maxWords bounds the work for one query. The words that weigh least are left out.
const maxWords = 96

// A word is a distinct term of a query.
type word struct {
	stem   string
	kind   terms.Kind
	share  float64 // the largest of its mentions
	id     inverted.TermID
	exact  clause
	family clause
}

// A clause is one way to earn a score: by being among its postings.
type clause struct {
	postings inverted.Postings
	weight   float64
}

// A query is a text, weighed against the documents of one index.
type query struct {
	words []word  // in order of first mention
	pairs []pair  // of words
	mass  float64 // the weight of all that the text is about, found in a document or not
}

func (x *Index) parse(text []terms.Term) *query {
	q := &query{}
	seen := make(map[string]int, min(len(text), maxWords))
	for _, t := range text {
		i, ok := seen[t.Stem]
		if !ok {
			i, seen[t.Stem] = len(q.words), len(q.words)
			q.words = append(q.words, word{stem: t.Stem})
		}
		w := &q.words[i]
		w.kind, w.share = max(w.kind, t.Kind), max(w.share, t.Share)
	}
	for i := range q.words {
		w := &q.words[i]
		q.mass += x.weigh(w)
	}
	if len(q.words) > maxWords {
		q.words = slices.DeleteFunc(q.words, func(w word) bool { return w.id == 0 && w.family.postings == nil })
		slices.SortStableFunc(q.words, func(a, b word) int { return cmp.Compare(b.worth(), a.worth()) })
		q.words = q.words[:min(maxWords, len(q.words))]
	}
	q.pairs = pairsOf(text, q.words)
	return q
}

// weigh fills in the clauses of w, and returns its mass.
func (x *Index) weigh(w *word) float64 {
	weight := w.share * kindWeight(w.kind)
	w.id, w.exact.postings = x.store.Lookup(w.stem)
	w.exact.weight = weight * x.rarity(len(w.exact.postings), w.kind)
	if w.kind == terms.Function || w.id == 0 && terms.IsNumber(w.stem) { // times and ids are no subject
		return 0
	}
	mass := w.exact.weight
	if family := terms.Family(w.stem); family != "" {
		_, w.family.postings = x.store.Lookup(family)
		w.family.weight = familyWeight * weight * x.rarity(len(w.family.postings), w.kind)
	} else { // the word is its own family, so that "tls" is worth as much as "certificate"
		w.exact.weight *= 1 + familyWeight
	}
	return mass
}

// worth is the weight that some document can really earn from w.
func (w *word) worth() float64 {
	if w.id == 0 {
		return w.family.weight
	}
	return w.exact.weight + w.family.weight
}

func kindWeight(kind terms.Kind) float64 {
	return [...]float64{terms.Function: functionWeight, terms.Everyday: everydayWeight, terms.Specific: 1}[kind]
}

// rarity is the inverse document frequency of a term that docs documents have, on a scale where
// a specific word that none has is 1. That keeps scores alike in stores of any size.
func (x *Index) rarity(docs int, kind terms.Kind) float64 {
	prior := priorEveryday
	if kind == terms.Specific {
		prior = priorSpecific
	}
	n := float64(x.store.Len()) + priorDocs
	return math.Log(n/(float64(docs)+priorDocs*prior)) / math.Log(n/(priorDocs*priorSpecific))
}
