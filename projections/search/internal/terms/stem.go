package terms

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// recent remembers analyzed words, since stemming costs more than the rest of indexing together.
// A word evicts whichever had its slot, so the table needs no lock and never grows.
var (
	recent     [1 << 14]atomic.Pointer[analysis]
	recentSeed = maphash.MakeSeed()
)

type analysis struct {
	word, stem string
	kind       Kind
}

// analyze returns the stem and kind of a word as it was written.
func analyze(word string) Term {
	slot := &recent[maphash.String(recentSeed, word)%uint64(len(recent))]
	a := slot.Load()
	if a == nil || a.word != word {
		a = &analysis{word: strings.Clone(word)}
		folded := fold(a.word)
		if t, ok := lexicon()[folded]; ok {
			a.stem, a.kind = t.Stem, t.Kind
		} else {
			a.stem = stem(folded)
			a.kind = max(KindOf(a.stem), Everyday) // "willing" is no function word, whatever its stem
		}
		slot.Store(a)
	}
	return Term{Stem: a.stem, Kind: a.kind}
}

// fold removes the differences that people ignore when they type: case, width and accents.
// Marks that spell a word, as in Hindi, stay.
func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(word) {
		r = unicode.ToLower(r)
		if plain := unaccented(r); plain != "" {
			b.WriteString(plain)
		} else if !isAccent(r) {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// isAccent reports the optional marks of Latin, Greek, Cyrillic, Hebrew and Arabic. The breve
// of й goes too, so the two spellings of a Russian word that has one still agree.
func isAccent(r rune) bool {
	return 0x300 <= r && r <= 0x36F || 0x591 <= r && r <= 0x5C7 || 0x64B <= r && r <= 0x65F
}

// unaccented spells out the letters that Unicode does not decompose.
func unaccented(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return ""
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	if r, _ := utf8.DecodeRuneInString(word); r < utf8.RuneSelf {
		english.Stem(env)
	} else if unicode.Is(unicode.Cyrillic, r) {
		russian.Stem(env)
	}
	return env.Current()
}
