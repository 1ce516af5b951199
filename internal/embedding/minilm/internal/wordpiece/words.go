package wordpiece

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// words yields the words of text as BERT sees them. Spaces separate words, and each punctuation mark and each Chinese
// character is a word by itself. A word's bytes are valid until the next is yielded.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		var wordEnded bool
		for r := range normalized(text) {
			if unicode.IsSpace(r) {
				wordEnded = true
				continue
			}
			alone := isPunctuation(r) || unicode.Is(chinese, r)
			if (wordEnded || alone) && len(word) > 0 {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			word = utf8.AppendRune(word, r)
			wordEnded = alone
		}
		if len(word) > 0 {
			yield(word)
		}
	}
}

// normalized yields the characters of text in lower case, without accents, invisible characters or invalid bytes.
func normalized(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var decomposed norm.Iter
		decomposed.InitString(norm.NFD, text)
		for !decomposed.Done() {
			for _, r := range string(decomposed.Next()) {
				if !isDropped(r) && !yield(unicode.ToLower(r)) {
					return
				}
			}
		}
	}
}

func isDropped(r rune) bool {
	if r == '\t' || r == '\n' || r == '\r' {
		return false
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn)
}

// isPunctuation counts the symbols of ASCII, such as $ and +, as BERT does.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r)
}

// chinese holds the blocks of CJK ideographs that BERT knows of. They are fewer than unicode.Han.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}
