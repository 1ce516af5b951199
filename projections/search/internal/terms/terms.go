// Package terms turns text in any script into the terms that search compares.
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// A Term is one unit of meaning in a text.
type Term struct {
	Stem       string // the form that is compared
	Start, End int    // where it stands in the text, in bytes
	Stop       bool   // a function word, which says nothing about the subject
}

// All yields the terms of text in order.
func All(text string) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		s := scanner{text: text, yield: yield, env: snowballstem.NewEnv("")}
		for at := 0; at < len(text) && !s.done; {
			r, size := utf8.DecodeRuneInString(text[at:])
			kind := classify(r)
			if kind == gap || kind == mark {
				at += size
				continue
			}
			end := at + size
			for kind != symbol && end < len(text) {
				r, size := utf8.DecodeRuneInString(text[end:])
				if next := classify(r); next != kind && next != mark {
					break
				}
				end += size
			}
			switch kind {
			case spaced:
				s.word(at, end)
			case symbol:
				s.emit(Term{Stem: text[at:end], Start: at, End: end})
			default:
				s.pairs(at, end)
			}
			at = end
		}
	}
}

type class uint8

const (
	gap class = iota
	mark
	spaced
	unspaced
	symbol
)

func classify(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return spaced
	case r < utf8.RuneSelf:
		return gap
	case unicode.IsMark(r):
		return mark
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return spaced
	case unicode.Is(unicode.So, r):
		return symbol
	}
	return gap
}

type scanner struct {
	text  string
	yield func(Term) bool
	env   *snowballstem.Env
	done  bool
}

func (s *scanner) emit(t Term) { s.done = s.done || !s.yield(t) }

func (s *scanner) word(start, end int) {
	word := strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s.text[start:end]))
	s.env.SetCurrent(word)
	english.Stem(s.env)
	s.emit(Term{Stem: s.env.Current(), Start: start, End: end, Stop: strings.Contains(stop, " "+word+" ")})
}

func (s *scanner) pairs(start, end int) {
	for at := start; at < end; {
		_, a := utf8.DecodeRuneInString(s.text[at:end])
		_, b := utf8.DecodeRuneInString(s.text[at+a : end])
		s.emit(Term{Stem: s.text[at : at+a+b], Start: at, End: at + a + b})
		at += a
	}
}

const stop = " a an and are as at be by can do does for from how i in is it of on or that the this to was we what when which who why with you "
