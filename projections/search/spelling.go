package search

import (
	"iter"
	"strings"

	"daybook/projections/search/internal/terms"
)

const (
	// A shorter word has too many neighbours that are words in their own right.
	shortestTypo, longestTypo = 5, 24
	// shortestMistyped is the same for a wrong or an extra letter, which turns "login" into "logic".
	shortestMistyped = 7
	// These bound the work for a pasted log, in which most words are unknown.
	maxTypos     = 16
	maxRespelled = 2 << 10 // bytes
)

// Respell returns text with each likely typo replaced by the word that the documents have. A typo is a
// word of plain letters that no document has, that isWord does not know, and that is one slip of the
// finger away from a word that some document has.
func (x *Index) Respell(text string, isWord func(string) bool) string {
	var out strings.Builder
	copied, tried := 0, 0
	for start, word := range plainWords(text[:min(len(text), maxRespelled)]) {
		stem := stemOf(word)
		if terms.KindOf(stem) != terms.Specific || x.documents(stem) > 0 || isWord(word) {
			continue
		}
		if meant := x.neighbour(word); meant != "" {
			out.WriteString(text[copied:start])
			out.WriteString(meant)
			copied = start + len(word)
		}
		tried++
		if tried == maxTypos {
			break
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// plainWords yields the words of text that could hold a typo, in lower case and each with its offset.
// Identifiers and paths are usually pasted, so it leaves them out.
func plainWords(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		end := 0
		for field := range strings.FieldsSeq(text) {
			start := end + strings.Index(text[end:], field)
			end = start + len(field)
			word := strings.TrimRight(field, `.,;:!?)"'`)
			if len(word) < shortestTypo || len(word) > longestTypo {
				continue
			}
			word = strings.ToLower(word[:1]) + word[1:]
			if strings.Trim(word, alphabet) == "" && !yield(start, word) {
				return
			}
		}
	}
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// neighbour returns the word at one slip from word that the most documents have, or "".
func (x *Index) neighbour(word string) (best string) {
	// A slip after the first letters leaves the word in its family, which some document must then have.
	most, before := 0, len(word)
	if x.documents(terms.Family(word)) == 0 {
		before = terms.FamilyLetters
	}
	for candidate := range slips(word, before) {
		if !x.mayHave(candidate) {
			continue
		}
		if n := x.documents(stemOf(string(candidate))); n > most {
			best, most = string(candidate), n
		}
	}
	return best
}

// slips yields the words that word may have been meant as: those with two letters swapped, or with one
// more, one less or one other, before a position. People seldom miss the first letter, so that stays.
// Each result is overwritten by the next.
func slips(word string, before int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		buffer := make([]byte, 0, longestTypo+1)
		try := func(head, middle, tail string) bool {
			return yield(append(append(append(buffer, head...), middle...), tail...))
		}
		mistyped := len(word) >= shortestMistyped
		for i := 1; i < before; i++ {
			head, tail := word[:i], word[i+1:]
			if tail != "" && !try(head, string([]byte{tail[0], word[i]}), tail[1:]) || mistyped && !try(head, "", tail) {
				return
			}
			for l := range len(alphabet) {
				if letter := alphabet[l : l+1]; !try(head, letter, word[i:]) || mistyped && !try(head, letter, tail) {
					return
				}
			}
		}
	}
}

// mayHave is a quick test of whether a word's stem could be in a document. Stemming each of a word's
// hundreds of slips would take as long as the rest of a query.
func (x *Index) mayHave(word []byte) bool {
	const longestEnding = 6
	if x.documents(string(word[:terms.FamilyLetters])+"*") == 0 {
		return false
	}
	for n := len(word); n >= max(terms.FamilyLetters, len(word)-longestEnding); n-- {
		// The stem of "policy" is "polici".
		if x.documents(string(word[:n])) > 0 || word[n-1] == 'y' && x.documents(string(word[:n-1])+"i") > 0 {
			return true
		}
	}
	return false
}

func stemOf(word string) string {
	for t := range terms.All(word) {
		return t.Stem
	}
	return ""
}

// documents returns how many documents have a stem.
func (x *Index) documents(stem string) int {
	_, postings := x.store.Lookup(stem)
	return len(postings)
}
