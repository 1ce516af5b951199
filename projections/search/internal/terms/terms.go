// Package terms turns text in any script into the terms that search compares.
//
// Letter case, accents, Unicode normal form and inflection make no difference to a term.
// Identifiers count both whole and by their parts, and scripts that are written without
// spaces are cut into overlapping groups of characters, so no dictionary is needed.
package terms

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Version changes whenever a text would yield other stems, which makes stored ones useless.
const Version = 2

// Kind says how much a term tells about the subject of a text, before any text has been seen.
type Kind uint8

// The kinds, from the least telling to the most.
const (
	Function Kind = iota // grammar: "the", "would"
	Everyday             // turns up whatever the subject: "change", "file"
	Specific
)

// A Term is one unit of meaning in a text.
type Term struct {
	Stem string // the form that is compared; it may share memory with the text
	Kind Kind
	// Share is the part of a word that the term stands for, in (0, 1]. It keeps a word that
	// yields several terms from counting as several words.
	Share float64
	At    int // byte offset in the text, at or before the term; it never decreases
}

// All yields the terms of text in order.
func All(text string) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		s := scanner{text: text, yield: yield}
		for at := 0; at < len(text) && !s.done; {
			at = s.next(at)
		}
	}
}

// FamilyLetters is how many letters the words of a family begin alike with.
const FamilyLetters = 4

// Family returns the key that stem shares with words that begin as it does, or "" if it has
// none. It joins what a stemmer leaves apart: "config" and "configuration", a typo near the end
// of a word, the inflections of another language. A family is never a stem.
func Family(stem string) string {
	n := 0
	for i, r := range stem {
		if c := classify(r); unicode.IsDigit(r) || c != spaced && c != mark {
			break
		}
		n++
		if n == FamilyLetters {
			return stem[:i+utf8.RuneLen(r)] + "*"
		}
	}
	return ""
}

type scanner struct {
	text     string
	yield    func(Term) bool
	done     bool
	verbatim bool // normalizing left the current run of grams as it was
}

func (s *scanner) emit(t Term) { s.done = s.done || !s.yield(t) }

// next emits the terms of the run of like characters at start, and returns where it ends.
func (s *scanner) next(start int) int {
	r, size := utf8.DecodeRuneInString(s.text[start:])
	end, script := start+size, classify(r)
	switch script {
	case gap, mark:
		return end
	case emoji:
		s.emit(Term{Stem: s.text[start:end], Kind: Everyday, Share: 1, At: start})
		return end
	}
	for end < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if c := classify(r); c != script && c != mark {
			break
		}
		end += size
	}
	if script == spaced {
		return s.word(start, end)
	}
	s.grams(script, start, end)
	return end
}

// A class is a set of characters that are cut into terms in the same way.
type class uint8

const (
	gap    class = iota
	mark         // belongs to the character before it
	spaced       // any script that puts spaces between its words
	emoji
	han
	hiragana
	katakana
	hangul
	thai // and its neighbours, which also spell words out and run them together
)

func classify(r rune) class {
	if r >= utf8.RuneSelf {
		return classifyWide(r)
	}
	if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_' {
		return spaced
	}
	return gap
}

func classifyWide(r rune) class {
	switch {
	case unicode.Is(unicode.Variation_Selector, r):
		return gap
	case unicode.IsMark(r), r == 'ー', r == 'ｰ', r == 'ﾞ', r == 'ﾟ':
		return mark
	case unicode.Is(unicode.So, r) && (r >= 0x1F000 || 0x2600 <= r && r < 0x2800 || 0x2B00 <= r && r < 0x2C00):
		return emoji
	case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return gap
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r):
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return thai
	}
	return spaced
}
