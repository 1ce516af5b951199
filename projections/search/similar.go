package search

import (
	"cmp"
	"maps"
	"slices"

	"daybook/projections/search/internal/inverted"
	"daybook/projections/search/internal/terms"
)

const (
	// resembles is the lowest score that counts as similar.
	resembles = 0.5
	// A close relative shares many words, so it is enough to follow a few of the rarest.
	titleProbes, bodyProbes = 8, 16
	relatives               = 8 // candidates that are compared in full, unless more are asked for
)

// Similar returns up to limit active documents, other than d itself, that say nearly what d
// says, the closest first. The score is at most 1 and measures the words that titles and bodies
// share. Tags, cues, files and weights play no part, and figures little: "the limit is 100" is
// similar to "the limit is 200".
func (x *Index) Similar(d Document, limit int, keep func(id string) bool) []Hit {
	title, body := wordsOf(d.Title), wordsOf(d.Body...)
	whole := maps.Clone(body)
	maps.Copy(whole, title)

	sums := x.newSums()
	defer sums.release()
	x.probe(sums, title, titleProbes, func(p inverted.Posting) bool { return p.Head > 0 })
	x.probe(sums, body, bodyProbes, func(inverted.Posting) bool { return true })
	admit := active(keep)
	found := x.top(sums, max(limit, relatives), func(doc *inverted.Doc) bool { return doc.ID != d.ID && admit(doc) })

	theirs := wordSet{}
	for i, c := range found {
		clear(theirs)
		x.collect(theirs, c.doc.Field(inverted.Title))
		titles := overlap(title, theirs)
		x.collect(theirs, c.doc.Field(inverted.Body))
		wholes := overlap(whole, theirs)
		found[i].score = max(wholes, (titles+wholes)/2) // a title can add to the likeness, but not hide it
	}
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.score < resembles })
	slices.SortFunc(found, byScore)
	return hits(found, limit)
}

// probe adds to sums the rarity of the n rarest words, for each posting of theirs that counts.
func (x *Index) probe(sums *sums, words wordSet, n int, counts func(inverted.Posting) bool) {
	var known []word
	for stem := range words {
		if _, postings := x.store.Lookup(stem); len(postings) > 0 {
			known = append(known, word{stem: stem, exact: clause{postings: postings}})
		}
	}
	slices.SortFunc(known, func(a, b word) int {
		return cmp.Or(len(a.exact.postings)-len(b.exact.postings), cmp.Compare(a.stem, b.stem))
	})
	for _, w := range known[:min(n, len(known))] {
		rarity := x.rarity(len(w.exact.postings), terms.Specific)
		for _, p := range w.exact.postings {
			if counts(p) {
				sums.bySlot[p.Slot] += rarity
			}
		}
	}
}

// A wordSet maps stems to weights. They are integers, so that sums do not depend on map order.
type wordSet map[string]int

func (s wordSet) add(stem string) {
	switch kind := terms.KindOf(stem); {
	case kind == terms.Function:
	case terms.IsNumber(stem):
		s[stem] = 1
	case kind == terms.Everyday:
		s[stem] = 2
	default:
		s[stem] = 4
	}
}

func wordsOf(texts ...string) wordSet {
	s := wordSet{}
	for _, text := range texts {
		for t := range terms.All(text) {
			s.add(t.Stem)
		}
	}
	return s
}

func (x *Index) collect(s wordSet, ids []inverted.TermID) {
	for _, id := range ids {
		s.add(x.store.Stem(id))
	}
}

// overlap is the weighted Dice coefficient: 1 for equal sets, 0 for disjoint or empty ones.
func overlap(a, b wordSet) float64 {
	var shared, total int
	for stem, weight := range a {
		shared += b[stem]
		total += weight
	}
	for _, weight := range b {
		total += weight
	}
	return 2 * float64(shared) / float64(max(total, 1))
}
