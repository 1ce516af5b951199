package terms

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"
)

// The word lists. They decide stems too, so a change to one needs a new Version.
var (
	//go:embed function.txt
	functionWords string
	//go:embed everyday.txt
	everydayWords string
	//go:embed irregular.txt
	irregularWords string
)

// lexicon maps a folded word that is on a list, or the stem of an everyday word, to its term.
// It is built on first use, so that a command that never searches does not pay for it.
var lexicon = sync.OnceValue(func() map[string]Term {
	known := make(map[string]Term, 2048)
	for word := range words(everydayWords) {
		t := Term{Stem: stem(word), Kind: Everyday}
		known[word] = t
		if _, ok := known[t.Stem]; !ok {
			known[t.Stem] = t
		}
	}
	for entry := range words(irregularWords) {
		form, base, _ := strings.Cut(entry, "=")
		t, ok := known[base]
		if !ok {
			t = Term{Stem: stem(base), Kind: Specific}
		}
		known[form] = t
	}
	for word := range words(functionWords) {
		known[word] = Term{Stem: word, Kind: Function}
	}
	return known
})

// KindOf returns the kind of a stem, for when the text that it came from is not at hand.
func KindOf(stem string) Kind {
	if t, ok := lexicon()[stem]; ok {
		return t.Kind
	}
	if utf8.RuneCountInString(stem) == 1 || len(stem) == 2 && IsNumber(stem) {
		return Everyday
	}
	return Specific
}

// IsNumber reports whether a stem is a figure, with or without a unit.
func IsNumber(stem string) bool { return stem != "" && '0' <= stem[0] && stem[0] <= '9' }

// words yields the entries of a list, in the form in which the scanner looks them up.
func words(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(list) {
			line, _, _ = strings.Cut(line, "#")
			for word := range strings.FieldsSeq(line) {
				if classify([]rune(word)[0]) == spaced {
					word = fold(word)
				}
				if !yield(word) {
					return
				}
			}
		}
	}
}
