package search

import (
	"cmp"
	"slices"
	"strings"

	"daybook/projections/search/internal/terms"
)

// In a long prompt, such as a pasted log, the one line that matters would drown among the
// rest. So a few of its passages are also read as prompts of their own.
const (
	longPrompt   = 60 // terms
	passageTerms = 32 // a longer line is cut up
	maxPassages  = 8
	// passageDiscount makes up for the many chances that a long prompt has to fit by accident.
	passageDiscount = 0.8
)

// maxPrompt bounds the time for one prompt: of a longer one, only the two ends are read.
const maxPrompt = 256 << 10

// A reading is the outcome of taking a prompt, or one passage of it, as the query.
type reading struct {
	scorer  *scorer
	ranked  []candidate
	best    candidate // by raw score; zero if nothing matched
	fit     float64   // of best
	passage string    // empty for the whole prompt
	words   int       // that the whole prompt has, as contentWords counts them
}

// read returns the reading of prompt that some admitted document fits best.
func (x *Index) read(prompt string, limit int, admit filter) reading {
	if len(prompt) > maxPrompt {
		prompt = prompt[:maxPrompt/2] + "\n" + prompt[len(prompt)-maxPrompt/2:]
	}
	text := slices.AppendSeq(make([]terms.Term, 0, len(prompt)/5+1), terms.All(prompt))
	chosen := x.readTerms(text, limit, admit)
	chosen.words = chosen.scorer.contentWords()
	if len(text) <= longPrompt {
		return chosen
	}
	for _, p := range x.promising(passages(prompt, text)) {
		r := x.readTerms(p.terms, limit, admit)
		r.fit *= passageDiscount
		if r.fit > chosen.fit {
			r.passage, r.words = strings.TrimSpace(p.text), chosen.words
			chosen = r
		}
	}
	return chosen
}

func (x *Index) readTerms(text []terms.Term, limit int, admit filter) reading {
	var r reading
	r.scorer, r.ranked = x.rank(x.parse(text), limit, admit)
	if len(r.ranked) > 0 {
		r.best = slices.MaxFunc(r.ranked, func(a, b candidate) int { return cmp.Compare(a.raw, b.raw) })
		r.fit = x.fit(r.scorer, r.best, r.ranked)
	}
	return r
}

type passage struct {
	text  string
	terms []terms.Term
}

// passages cuts a prompt into its lines, and long lines into pieces that overlap by half.
func passages(prompt string, text []terms.Term) []passage {
	offset := func(i int) int {
		if i == len(text) {
			return len(prompt)
		}
		return text[i].At
	}
	var out []passage
	for start, end := 0, 1; end <= len(text); end++ {
		lineEnds := end == len(text) || strings.ContainsAny(prompt[offset(end-1):offset(end)], "\r\n")
		if !lineEnds && end-start < passageTerms {
			continue
		}
		out = append(out, passage{text: prompt[offset(start):offset(end)], terms: text[start:end]})
		if start += passageTerms / 2; lineEnds {
			start = end
		}
	}
	return out
}

// promising returns the passages worth reading: the first and the last, where people put their
// question, and those with words that the store knows and the rest of the prompt seldom repeats.
func (x *Index) promising(all []passage) []passage {
	if len(all) <= maxPassages {
		return all
	}
	type usage struct {
		passages, last int
		rarity         float64
	}
	uses := map[string]*usage{}
	telling := make([][]*usage, len(all))
	for i, p := range all {
		for _, t := range p.terms {
			if t.Kind == terms.Function || terms.IsNumber(t.Stem) {
				continue
			}
			u := uses[t.Stem]
			if u == nil {
				u = &usage{last: -1}
				if _, postings := x.store.Lookup(t.Stem); len(postings) > 0 {
					u.rarity = x.rarity(len(postings), t.Kind)
				}
				uses[t.Stem] = u
			}
			if u.rarity > 0 && u.last != i {
				u.passages, u.last = u.passages+1, i
				telling[i] = append(telling[i], u)
			}
		}
	}
	// A word counts for the first passage chosen that has it, so a line that the log repeats is
	// read once and leaves room for others.
	chosen := []passage{all[0], all[len(all)-1]}
	for len(chosen) < maxPassages {
		best, most := 0, 0.0
		for i, words := range telling {
			var promise float64
			for _, u := range words {
				promise += u.rarity * (1 + 1/float64(u.passages))
			}
			if promise > most {
				best, most = i, promise
			}
		}
		if most == 0 {
			break
		}
		chosen = append(chosen, all[best])
		for _, u := range telling[best] {
			u.rarity = 0
		}
	}
	return chosen
}
