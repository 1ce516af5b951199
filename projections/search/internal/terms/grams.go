package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// grams emits text[start:end], a run in a script whose words cannot be told apart by spaces.
func (s *scanner) grams(script class, start, end int) {
	run := norm.NFKC.String(s.text[start:end])
	s.verbatim = run == s.text[start:end]
	if isFunction(run) {
		s.emit(Term{Stem: run, Kind: Function, Share: 1, At: start})
		return
	}
	switch script {
	case han:
		s.han(run, start)
	case hiragana: // mostly particles and endings, but also a few words
		if utf8.RuneCountInString(run) == 1 {
			s.emit(Term{Stem: run, Kind: Function, Share: 1, At: start})
		} else {
			s.windows(run, start, gram{2, Everyday, 0.25})
		}
	case katakana:
		s.windows(strings.TrimSuffix(run, "ー"), start, gram{3, Specific, 0.5})
	case hangul:
		s.windows(trimParticle(run), start, gram{2, Specific, 0.5})
	default:
		s.windows(run, start, gram{3, Specific, 0.25}, gram{2, Everyday, 0.1})
	}
}

// han emits pairs, since most words have two characters, and single characters for those that
// have one. A pair with a character of grammar in it seldom is a word.
func (s *scanner) han(run string, at int) {
	for i, r := range run {
		one := run[i : i+utf8.RuneLen(r)]
		if isFunction(one) {
			s.emit(Term{Stem: one, Kind: Function, Share: 1, At: s.offset(at, i)})
		} else {
			s.emit(Term{Stem: one, Kind: Everyday, Share: 0.25, At: s.offset(at, i)})
		}
		if _, size := utf8.DecodeRuneInString(run[i+len(one):]); size > 0 {
			pair := Term{Stem: run[i : i+len(one)+size], Kind: Specific, Share: 0.75, At: s.offset(at, i)}
			if isFunction(one) || isFunction(pair.Stem[len(one):]) {
				pair.Kind, pair.Share = Everyday, 0.25
			}
			s.emit(listed(pair))
		}
	}
}

// A gram describes the terms that are made of some number of characters in a row.
type gram struct {
	length int
	kind   Kind
	share  float64
}

// windows emits the grams of run, longest first at each place. A run no longer than the first
// gram is taken for a whole word.
func (s *scanner) windows(run string, at int, grams ...gram) {
	bounds := make([]int, 0, 32)
	for i, r := range run {
		if i == 0 || !unicode.IsMark(r) {
			bounds = append(bounds, i)
		}
	}
	if len(bounds) <= grams[0].length {
		s.emit(listed(Term{Stem: run, Kind: grams[0].kind, Share: 1, At: at}))
		return
	}
	bounds = append(bounds, len(run))
	for i, from := range bounds {
		for _, g := range grams {
			if i+g.length < len(bounds) {
				s.emit(listed(Term{Stem: run[from:bounds[i+g.length]], Kind: g.kind, Share: g.share, At: s.offset(at, from)}))
			}
		}
	}
}

// offset returns where in the text byte i of the run at start is, or start if that is unknown.
func (s *scanner) offset(start, i int) int {
	if s.verbatim {
		return start + i
	}
	return start
}

// listed gives t the kind that the word lists give it, if any.
func listed(t Term) Term {
	if entry, ok := lexicon()[t.Stem]; ok {
		t.Kind = entry.Kind
	}
	return t
}

func isFunction(word string) bool {
	entry, ok := lexicon()[word]
	return ok && entry.Kind == Function
}

// trimParticle removes the particle, or a common verb ending, from a Korean word. Many nouns end in
// a syllable that is also a particle, so two syllables stay unless the particle is unmistakable.
func trimParticle(word string) string {
	for _, particle := range particles {
		rest, ok := strings.CutSuffix(word, particle)
		if !ok {
			continue
		}
		if n := utf8.RuneCountInString(rest); n > 1 || n == 1 && slices.Contains(unmistakable, particle) {
			return rest
		}
	}
	return word
}

var unmistakable = []string{"을", "를", "은", "는", "에", "에서", "으로"}

// particles is ordered so that none comes after one that it ends with.
var particles = []string{
	"했습니다", "합니다", "입니다", "하나요", "하세요", "인가요", "습니다", "에서는", "으로는",
	"에서", "에게", "에는", "으로", "부터", "까지", "보다", "처럼", "한다", "했다", "하는", "하고", "하면", "해줘", "해요", "해야", "나요", "어요",
	"은", "는", "이", "가", "을", "를", "에", "의", "와", "과", "로", "도", "만", "해",
}
