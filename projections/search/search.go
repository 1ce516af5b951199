// Package search ranks memories by the words that they share with a text.
//
// Ranking is BM25 over stems, with extra weight for the title and cues, for words that begin
// alike, and for words that stand close together in both query and document. How rare a word
// is comes from the documents and from a prior, so one memory ranks as soundly as thousands.
//
// Of a query or prompt over 256 KiB, only the first and last 128 KiB are read.
//
// Results depend only on the current set of documents: never on the order of writes, nor on a
// snapshot round trip. Equal scores are ordered by ID. Reads may run concurrently with each
// other; the caller must exclude them from Put, Delete and UnmarshalBinary.
package search

import (
	"slices"

	"daybook/projections/search/internal/inverted"
)

// A Document is the searchable text of one memory.
type Document struct {
	ID    string // opaque; may be binary
	Title string
	Tags  []string
	Cues  []string // requests during which someone would need this
	Files []string // related paths or globs
	Body  []string
	// Weight multiplies the score, and counts as 1 unless it is positive. It changes the order
	// of hits, but not whether a document fits well enough to be recalled.
	Weight float64
	Active bool // only Search finds a document that is not
}

// A Hit is a document that matched.
type Hit struct {
	ID    string
	Score float64
}

// An Index is a set of documents in memory.
type Index struct{ store inverted.Index }

// New returns an empty index.
func New() *Index { return &Index{} }

// Put inserts d, or replaces the document that has its ID.
func (x *Index) Put(d Document) {
	doc := inverted.Doc{ID: d.ID, Weight: 1, Active: d.Active}
	if d.Weight > 0 {
		doc.Weight = d.Weight
	}
	x.store.Put(doc, inverted.Text{
		inverted.Title:  {d.Title},
		inverted.Cues:   d.Cues,
		inverted.Labels: slices.Concat(d.Tags, d.Files),
		inverted.Body:   d.Body,
	})
}

// Delete removes a document, if it is there.
func (x *Index) Delete(id string) { x.store.Delete(id) }

// Search returns up to limit documents that share a word with query, best first, however weak
// the match. It considers those that keep admits, or all if keep is nil.
func (x *Index) Search(query string, limit int, keep func(id string) bool) []Hit {
	r := x.read(query, limit, anyStatus(keep))
	return hits(r.ranked, limit)
}

// Recall returns up to limit active documents that really fit prompt, best first; for most
// prompts that is none. It judges the documents that keep admits as if the others could not be
// recalled, so leaving out the best one may let a weaker one through.
func (x *Index) Recall(prompt string, limit int, keep func(id string) bool) []Hit {
	r := x.read(prompt, limit, active(keep))
	if r.fit < x.threshold() {
		return nil
	}
	return hits(r.within(runnerUp), limit)
}

// Shortlist is a lenient Recall, for a caller that has a better way to tell what fits. It also
// reports whether Recall would have returned anything.
func (x *Index) Shortlist(prompt string, limit int, keep func(id string) bool) (found []Hit, fits bool) {
	r := x.read(prompt, limit, active(keep))
	if r.fit < lenience*x.threshold() {
		return nil, false
	}
	return hits(r.within(lenience*runnerUp), limit), r.fit >= x.threshold()
}

// MarshalBinary returns a snapshot, which loads much faster than the documents can be indexed.
// It holds the stems of the current documents and nothing of earlier ones.
func (x *Index) MarshalBinary() ([]byte, error) { return x.store.Encode(), nil }

// UnmarshalBinary replaces the documents with those of a snapshot. If the snapshot is damaged
// or from another version, it returns an error and changes nothing.
func (x *Index) UnmarshalBinary(data []byte) error {
	store, err := inverted.Decode(data)
	if err == nil {
		x.store = store
	}
	return err
}

// A filter says which documents may be returned.
type filter func(*inverted.Doc) bool

func anyStatus(keep func(id string) bool) filter {
	return func(d *inverted.Doc) bool { return keep == nil || keep(d.ID) }
}

func active(keep func(id string) bool) filter {
	return func(d *inverted.Doc) bool { return d.Active && (keep == nil || keep(d.ID)) }
}

func hits(ranked []candidate, limit int) []Hit {
	var out []Hit
	for _, c := range ranked[:max(0, min(limit, len(ranked)))] {
		out = append(out, Hit{ID: c.doc.ID, Score: c.score})
	}
	return out
}
