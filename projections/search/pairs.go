package search

import (
	"daybook/projections/search/internal/inverted"
	"daybook/projections/search/internal/terms"
)

// Two words make a pair when one is at most reach terms after the other, in either order.
// Pairs are not indexed, which would take several times the memory of the words: they are
// counted in the few documents that the words alone rank highest.
const reach = 3

// What a pair is worth beside a word, and how much of that is left if one of the two is grammar.
const (
	pairWeight   = 0.3
	pairFunction = 0.5
)

// A pair is two words that stand close together in a query.
type pair struct {
	a, b   int // in query.words
	kind   terms.Kind
	weight float64
}

// pairsOf returns the pairs in text of those words that some document has.
func pairsOf(text []terms.Term, words []word) []pair {
	place := make(map[string]int, len(words))
	for i, w := range words {
		if w.id != 0 {
			place[w.stem] = i
		}
	}
	var pairs []pair
	seen := make([]bool, len(words)*len(words))
	for i, t := range text {
		a, ok := place[t.Stem]
		if !ok {
			continue
		}
		for _, u := range text[i+1 : min(i+1+reach, len(text))] {
			b, ok := place[u.Stem]
			cell := min(a, b)*len(words) + max(a, b)
			if !ok || a == b || seen[cell] {
				continue
			}
			seen[cell] = true
			p := pair{a: a, b: b, kind: max(t.Kind, u.Kind), weight: pairWeight * min(t.Share, u.Share)}
			if min(t.Kind, u.Kind) == terms.Function {
				p.weight *= pairFunction
			}
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// tableRows is far above maxWords, so that most lookups end at their first row.
const tableRows = 1024

// A pairCounter finds the pairs of one query in documents.
type pairCounter struct {
	q *query
	// table finds a word by its TermID, with linear probing. It is asked for every term of
	// every shortlisted document, where a map would take most of the time of a query.
	table [tableRows]struct {
		id    inverted.TermID
		place int32 // in query.words
	}
	cells  []int16 // for two places, one more than the index of their pair
	counts []inverted.Posting
}

func newPairCounter(q *query) *pairCounter {
	n := len(q.words)
	c := &pairCounter{
		q:      q,
		cells:  make([]int16, n*n),
		counts: make([]inverted.Posting, len(q.pairs)),
	}
	for i, p := range q.pairs {
		c.cells[p.a*n+p.b], c.cells[p.b*n+p.a] = int16(i+1), int16(i+1)
	}
	for i, w := range q.words {
		row := &c.table[c.row(w.id)]
		row.id, row.place = w.id, int32(i)
	}
	return c
}

// row returns the row of the table that has id, or else the free one where it belongs.
func (c *pairCounter) row(id inverted.TermID) uint {
	i := uint(id) % tableRows
	for c.table[i].id != 0 && c.table[i].id != id {
		i = (i + 1) % tableRows
	}
	return i
}

// count returns the mentions in d of each pair. The next call overwrites them.
func (c *pairCounter) count(d *inverted.Doc) []inverted.Posting {
	blank := d.Posting(0)
	for i := range c.counts {
		c.counts[i] = blank
	}
	for f := inverted.Title; f <= inverted.Body; f++ {
		if f == inverted.Labels { // their order means nothing
			continue
		}
		type sighting struct{ at, place int }
		var last [reach]sighting
		seen := 0
		for at, id := range d.Field(f) {
			row := c.table[c.row(id)]
			if row.id == 0 {
				continue
			}
			place := int(row.place)
			for _, before := range last[:min(seen, reach)] {
				if cell := c.cells[place*len(c.q.words)+before.place]; cell > 0 && at-before.at <= reach {
					c.counts[cell-1].Mention(f)
				}
			}
			last[seen%reach] = sighting{at, place}
			seen++
		}
	}
	return c.counts
}
