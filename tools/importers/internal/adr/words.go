package adr

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// pattern is built on first use, since every command pays for what a package does as it loads.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A vocabulary gives the meaning of phrases, whatever their letter case, accents, spaces and punctuation.
type vocabulary[Meaning comparable] func() map[string]Meaning

// newVocabulary takes the phrases for each meaning, separated by commas. It too is built on first use.
func newVocabulary[Meaning comparable](phrases map[Meaning]string) vocabulary[Meaning] {
	return sync.OnceValue(func() map[string]Meaning {
		meanings := map[string]Meaning{}
		for meaning, list := range phrases {
			for phrase := range strings.SplitSeq(list, ",") {
				meanings[letters(phrase)] = meaning
			}
		}
		return meanings
	})
}

// of returns what a whole phrase means, or the zero Meaning.
func (v vocabulary[Meaning]) of(phrase string) Meaning { return v()[letters(phrase)] }

// start returns the meaning of the longest phrase that words begin with, and the words after that phrase.
func (v vocabulary[Meaning]) start(words []string) (meaning Meaning, rest []string) {
	const longest = 4
	for n := min(longest, len(words)); n > 0; n-- {
		if meaning, ok := v()[strings.Join(words[:n], "")]; ok {
			return meaning, words[n:]
		}
	}
	return meaning, words
}

// fold returns a text in lower case, without accents or full-width forms.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// wordsOf returns the folded words and numbers of a text.
func wordsOf(text string) []string {
	return strings.FieldsFunc(fold(text), func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWords(text string) bool { return strings.ContainsFunc(text, isWordRune) }
