// Package search ranks memories against text, and decides when none of them fits.
//
// Reads may run concurrently with each other; the caller excludes them from writes. Results
// depend only on the current set of documents.
package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"daybook/projections/search/internal/terms"
)

// A Document is the searchable text of one memory.
type Document struct {
	ID                      string
	Title                   string
	Tags, Cues, Files, Body []string
	Weight                  float64 // multiplies the score; 0 means 1
	Active                  bool    // only active documents are recalled
}

// A Hit is a document that matched.
type Hit struct {
	ID    string
	Score float64
}

// An Explanation shows why documents ranked as they did, and why Recall spoke or stayed silent.
type Explanation struct {
	Terms     []QueryTerm `json:"terms"`
	Documents []Breakdown `json:"documents"`
	Gate      Gate        `json:"gate"`
}

// A QueryTerm is one term of the prompt.
type QueryTerm struct {
	Term      string  `json:"term"`
	Documents int     `json:"documents"` // how many hold it
	Weight    float64 `json:"weight"`
}

// A Breakdown is one document's score, term by term.
type Breakdown struct {
	ID            string         `json:"id"`
	Score         float64        `json:"score"`
	Contributions []Contribution `json:"contributions"`
}

// A Contribution is what one term added to a score.
type Contribution struct {
	Term  string  `json:"term"`
	Score float64 `json:"score"`
}

// Gate is Recall's decision.
type Gate struct {
	Value     float64 `json:"value"`
	Threshold float64 `json:"threshold"`
	Open      bool    `json:"open"`
	Reason    string  `json:"reason"`
}

type entry struct {
	ID     []byte
	Counts map[string]float64
	Weight float64
	Active bool
}

// An Index holds documents in memory.
type Index struct {
	docs map[string]entry
	df   map[string]int
}

// New returns an empty index.
func New() *Index { return &Index{docs: map[string]entry{}, df: map[string]int{}} }

func count(texts ...string) map[string]float64 {
	counts := map[string]float64{}
	for t := range terms.All(strings.Join(texts, "\n")) {
		if !t.Stop {
			counts[t.Stem]++
		}
	}
	return counts
}

func (d Document) counts() map[string]float64 {
	return count(slices.Concat([]string{d.Title, d.Title}, d.Tags, d.Cues, d.Files, d.Body)...)
}

// Put inserts d, or replaces the document with its ID.
func (x *Index) Put(d Document) {
	x.add(entry{[]byte(d.ID), d.counts(), cmp.Or(d.Weight, 1), d.Active})
}

func (x *Index) add(e entry) {
	x.Delete(string(e.ID))
	x.docs[string(e.ID)] = e
	for t := range e.Counts {
		x.df[t]++
	}
}

// Delete removes a document, if it is there.
func (x *Index) Delete(id string) {
	for t := range x.docs[id].Counts {
		if x.df[t]--; x.df[t] == 0 {
			delete(x.df, t)
		}
	}
	delete(x.docs, id)
}

func (x *Index) idf(df int) float64 { return math.Log(float64(len(x.docs)+50) / (float64(df) + 1)) }

func (x *Index) part(e entry, t string) float64 {
	return e.Weight * x.idf(x.df[t]) * e.Counts[t] / (e.Counts[t] + 1)
}

func (x *Index) rank(limit int, floor float64, keep func(string) bool, score func(entry) float64) []Hit {
	var hits []Hit
	for id, e := range x.docs {
		if s := score(e); s > floor && (keep == nil || keep(id)) {
			hits = append(hits, Hit{id, s})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	return hits[:max(0, min(limit, len(hits)))]
}

func (x *Index) scorer(query string, all bool) (score func(entry) float64, floor float64) {
	words := slices.Sorted(maps.Keys(count(query)))
	return func(e entry) (sum float64) {
		for _, t := range words {
			if all || e.Active {
				sum += x.part(e, t)
			}
		}
		return sum
	}, 0.5 * x.idf(0) * math.Sqrt(float64(len(words)))
}

// Search returns the best matches for query, with no gate. A nil keep admits every document.
func (x *Index) Search(query string, limit int, keep func(id string) bool) []Hit {
	score, _ := x.scorer(query, true)
	return x.rank(limit, 0, keep, score)
}

// Recall returns the active documents that really fit prompt.
func (x *Index) Recall(prompt string, limit int, keep func(id string) bool) []Hit {
	score, floor := x.scorer(prompt, false)
	return x.rank(limit, floor, keep, score)
}

// Similar returns the active close relatives of d, scored from 0 to 1.
func (x *Index) Similar(d Document, limit int, keep func(id string) bool) []Hit {
	counts := d.counts()
	return x.rank(limit, 0.45, keep, func(e entry) float64 {
		var shared float64
		for t := range counts {
			if e.Counts[t] > 0 && e.Active && string(e.ID) != d.ID {
				shared += 2 / float64(len(counts)+len(e.Counts))
			}
		}
		return min(shared, 1)
	})
}

// Explain shows how prompt scores the documents ids, and what Recall would decide.
func (x *Index) Explain(prompt string, ids []string) Explanation {
	var ex Explanation
	for _, t := range slices.Sorted(maps.Keys(count(prompt))) {
		ex.Terms = append(ex.Terms, QueryTerm{t, x.df[t], x.idf(x.df[t])})
	}
	for _, id := range ids {
		b := Breakdown{ID: id}
		for _, t := range ex.Terms {
			if s := x.part(x.docs[id], t.Term); s > 0 {
				b.Score += s
				b.Contributions = append(b.Contributions, Contribution{t.Term, s})
			}
		}
		ex.Documents = append(ex.Documents, b)
	}
	score, floor := x.scorer(prompt, false)
	ex.Gate = Gate{Threshold: floor, Reason: "no memory covers enough of the prompt"}
	for _, h := range x.rank(1, 0, nil, score) {
		if ex.Gate.Value = h.Score; h.Score > floor {
			ex.Gate.Open, ex.Gate.Reason = true, "the best memory covers enough of the prompt"
		}
	}
	return ex
}

// Snippet returns the passage of d that matches query best, in at most max runes.
func Snippet(d Document, query string, max int) string {
	want, best, most := count(query), d.Title, -1.0
	for _, text := range d.Body {
		var n float64
		for t := range count(text) {
			n += want[t]
		}
		if n > most {
			best, most = text, n
		}
	}
	runes := []rune(best)
	return string(runes[:min(max, len(runes))])
}

// MarshalBinary returns a snapshot of the index.
func (x *Index) MarshalBinary() ([]byte, error) {
	return json.Marshal(slices.Collect(maps.Values(x.docs)))
}

// UnmarshalBinary replaces the index with a snapshot.
func (x *Index) UnmarshalBinary(data []byte) error {
	var entries []entry
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	*x = *New()
	for _, e := range entries {
		x.add(e)
	}
	return nil
}
