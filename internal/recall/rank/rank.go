// Package rank orders memories by how well they fit a text, and says which fit well enough to be recalled.
//
// A score is the sum of two parts: the words that the memory shares with the text, and how close the two
// are in meaning. Where there is no vector, the words stand in for both. docs/recall.md says how the
// constants were chosen.
package rank

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/recall/vectors"
	"daybook/projections/state"
)

const (
	// meaningWeight puts a cosine on the scale of the words, where a rare word in a title is worth about 2.
	meaningWeight = 8
	// wordsAlone makes the words of a good match worth about what both parts would be.
	wordsAlone = 1.82
	// uncued makes up for having no cues, which add to both parts of every score.
	uncued = 1.2
	// lapsedWeight ranks a memory that no longer applies below an equal match that does.
	lapsedWeight = 0.5

	// The topic counts for topicWeight of the score after a prompt of up to shortPrompt words, not counting
	// grammar. It fades to nothing at wholePrompt words.
	topicWeight              = 0.5
	shortPrompt, wholePrompt = 3, 12

	// candidates is how many memories the words, and again the meaning, put forward for a full score.
	candidates = 32
)

// A Ledger holds the state. Reading it does not take the write lock.
type Ledger interface {
	Read(func(*state.State))
}

// A Ranker ranks one project's memories. It is safe for concurrent use.
type Ranker struct {
	Ledger  Ledger
	Vectors *vectors.Store
	// Personal, if set, returns the ranker of the user's personal memories, or nil. They are then ranked too.
	Personal func() *Ranker
}

// A Query asks for the memories that fit a text.
type Query struct {
	Text  string
	Topic *Reading // of the conversation that led up to the text, or nil
	Limit int
	Keep  state.Filter
	// Folder is where in the worktree the text was said, or "" at the top. The memories about it come first.
	Folder string
	// WordsOnly leaves out meaning, and so the time that the model takes to encode the text.
	WordsOnly bool
}

// A Match is a memory and how well it fits.
type Match struct {
	*events.Memory
	Score float64
	Fit   Fit
	// Words and Meaning add up to Score, unless the query has a topic.
	Words, Meaning float64
	// Through is the superseded memory whose score it has, or nil if the score is its own.
	Through *events.Memory
}

// A Result is the memories that have anything in common with a query, best first.
type Result struct {
	Matches []Match
	Gate    Gate
	Text    string // as it was read, with its typos corrected
	// NoMeaning says why the text was compared by its words alone, if it was.
	NoMeaning error
}

// A Reading is a text that has been compared with the memories.
type Reading struct {
	text       string
	length     int // in words other than grammar
	probe      *vectors.Probe
	noMeaning  error
	words      map[events.Key]float64
	candidates []events.Key
	personal   personalReading
}

// add puts forward memories that share words with the text.
func (r *Reading) add(hits []state.Hit) {
	for _, hit := range hits {
		r.words[hit.Key] = hit.Score
		r.candidates = append(r.candidates, hit.Key)
	}
}

// Read compares a text with the memories that keep admits. If ctx ends first, only the words count.
func (r Ranker) Read(ctx context.Context, text string, keep state.Filter) *Reading {
	return r.read(ctx, Query{Text: text, Keep: keep})
}

func (r Ranker) read(ctx context.Context, q Query) *Reading {
	n := max(q.Limit, candidates)
	reading, isWord := &Reading{words: map[events.Key]float64{}}, r.Vectors.Vocabulary()
	r.Ledger.Read(func(s *state.State) { reading.text = s.Respell(q.Text, isWord) })
	if !q.WordsOnly {
		reading.probe, reading.noMeaning = r.Vectors.Probe(ctx, reading.text) // the slow step, with no lock held
	}
	r.compare(reading, n, q.Keep)
	if numbers := numbersIn(q.Text); len(numbers) > 0 {
		r.Ledger.Read(func(s *state.State) { reading.addNumbered(s, numbers) })
	}
	reading.personal = r.readPersonal(q.Text, reading, n, q.Keep)
	return reading
}

// compare puts forward the n memories that are nearest to a reading's words, and the n nearest to its probe.
func (r Ranker) compare(reading *Reading, n int, keep state.Filter) {
	r.Ledger.Read(func(s *state.State) {
		leads := func(m *events.Memory) bool { return keep(m) || heir(s, m, keep) != nil }
		var hits []state.Hit
		hits, reading.length = s.MatchWords(reading.text, n, leads)
		reading.add(hits)
		if reading.probe != nil {
			admit := func(key events.Key) bool { return s.Memory(key) != nil && leads(s.Memory(key)) }
			reading.candidates = append(reading.candidates, r.Vectors.Nearest(reading.probe, n, admit)...)
		}
	})
}

// heir returns the active memory that stands for a superseded one, if keep admits it. Otherwise it returns nil.
func heir(s *state.State, m *events.Memory, keep state.Filter) *events.Memory {
	if current := s.Current(m); current != nil && current != m && keep(current) {
		return current
	}
	return nil
}

// Retrieve answers a query. If ctx ends first, only the words count. A memory scores as well as the best of those
// that it superseded, so the old words lead to it.
func (r Ranker) Retrieve(ctx context.Context, q Query) Result {
	text := r.read(ctx, q)
	r.addFolder(text, q)
	matches, size := r.collect(text, q.Topic, q.Keep)
	personal, personalSize := text.personal.collect(q)
	matches, size = append(matches, personal...), size+personalSize
	gate := grade(matches, size)
	favourFolder(matches, q.Folder, size)
	for i, m := range matches {
		if _, superseded := m.Record.SupersededBy(); superseded || state.Lapsed(m.Record) != "" {
			matches[i].scale(lapsedWeight)
		}
	}
	matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Words == 0 && m.Fit == Unrelated })
	slices.SortFunc(matches, byScore)
	putProjectFirst(matches)
	return Result{Matches: matches[:max(0, min(q.Limit, len(matches)))], Gate: gate, Text: text.text, NoMeaning: text.noMeaning}
}

// collect scores the memories that a text and its topic put forward. It also returns how many are active.
func (r Ranker) collect(text, topic *Reading, keep state.Filter) (matches []Match, size int) {
	keys := text.candidates
	if topic != nil {
		keys = slices.Concat(keys, topic.candidates)
	}
	best := map[events.Key]Match{}
	consider := func(m Match) {
		if earlier, seen := best[m.Key]; !seen || m.Score > earlier.Score {
			best[m.Key] = m
		}
	}
	r.Ledger.Read(func(s *state.State) {
		for _, key := range keys {
			m := s.Memory(key)
			if m == nil {
				continue
			}
			match := r.match(m, text, topic)
			if keep(m) {
				consider(match)
			}
			if current := heir(s, m, keep); current != nil {
				match.Memory, match.Through = current, m
				consider(match)
			}
		}
		for _, category := range events.Categories() {
			size += s.Active(category)
		}
	})
	return slices.Collect(maps.Values(best)), size
}

// match scores a memory. The topic can raise a score but never lower it, since a short prompt may just as
// well begin something new.
func (r Ranker) match(m *events.Memory, text, topic *Reading) Match {
	match := r.score(m, text)
	if topic != nil {
		weight := topicWeight * min(1, float64(max(0, wholePrompt-text.length))/(wholePrompt-shortPrompt))
		match.Score += weight * max(0, r.score(m, topic).Score-match.Score)
	}
	return match
}

func (r Ranker) score(m *events.Memory, text *Reading) Match {
	match := Match{Memory: m, Words: wordsAlone * text.words[m.Key]}
	if text.probe != nil {
		if similarity, ok := r.Vectors.Similarity(text.probe, m.Key); ok {
			match.Words, match.Meaning = text.words[m.Key], meaningWeight*similarity
		}
	}
	match.Score = match.Words + match.Meaning
	if len(m.Notes.Cues) == 0 {
		match.scale(uncued)
	}
	return match
}

func (m *Match) scale(by float64) {
	m.Score, m.Words, m.Meaning = by*m.Score, by*m.Words, by*m.Meaning
}

func byScore(a, b Match) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Record.ID, b.Record.ID), a.Key.Compare(b.Key))
}
