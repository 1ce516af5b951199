package secrets

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A finding is where a rule found a secret in a text.
type finding struct {
	start, end int
	rule       string
	certainty  certainty
}

// A certainty says how much a rule knows of what it finds. Where findings overlap, the surest names the secret.
type certainty int

const (
	byContext certainty = iota // only the words around it give it away
	byPrefix                   // it starts as a vendor's tokens do
	byFormat                   // it has the whole format of a vendor's token
)

// A rule is called where one of its keywords stands, and adds what it finds to the scan. It returns the
// offset before which it need not be called again. To keep a scan linear, it either reads a bounded
// stretch of text or returns an offset past what it has read.
type rule func(s *scan, at int) (resume int)

// A ruleSet finds the rules that a text needs, by their keywords.
type ruleSet struct {
	rules    []rule
	keywords [1 << 12][]keyword // by bucket
}

type keyword struct {
	word string
	rule int
}

// bucket hashes the first two bytes of a keyword, or of a text that may start with one.
func bucket(s string) int { return (int(s[0])<<5 ^ int(s[1])) % len(ruleSet{}.keywords) }

func (set *ruleSet) add(r rule, keywords ...string) {
	for _, word := range keywords {
		word = lowerASCII(word)
		set.keywords[bucket(word)] = append(set.keywords[bucket(word)], keyword{word, len(set.rules)})
	}
	set.rules = append(set.rules, r)
}

var allRules = sync.OnceValue(func() *ruleSet {
	set := new(ruleSet)
	addPatterns(set)
	addAssignments(set)
	addLogins(set)
	return set
})

// Warm reads the rules, so that the first write need not wait for that.
func Warm() { allRules() }

// A scan is one search of one text.
type scan struct {
	text  string
	lower string // the text with the same offsets, and no ASCII capitals
	found []finding

	longWords [][2]int // see words
}

func (s *scan) report(start, end int, rule string, c certainty) {
	s.found = append(s.found, finding{start, end, rule, c})
}

// words returns the start and end of each run of visible ASCII that is long enough to hold a token.
// Prose has few, so the rules for tokens read little of it.
func (s *scan) words() [][2]int {
	const shortestToken = 13
	if s.longWords != nil {
		return s.longWords
	}
	s.longWords = [][2]int{}
	start := 0
	for i := 0; i <= len(s.text); i++ {
		if i < len(s.text) && isVisible(s.text[i]) {
			continue
		}
		if i-start >= shortestToken {
			s.longWords = append(s.longWords, [2]int{start, i})
		}
		start = i + 1
	}
	return s.longWords
}

// before returns up to n bytes of the text that ends at an offset, in lower case.
func (s *scan) before(at, n int) string { return s.lower[max(0, at-n):at] }

// from returns up to n bytes of the text that starts at an offset.
func (s *scan) from(at, n int) string { return s.text[at:min(len(s.text), at+n)] }

// find returns the secrets in a text, in order and without overlaps.
func find(text string) []finding {
	set, s := allRules(), scan{text: text, lower: lowerASCII(text)}
	resume := map[int]int{}
	for at := 0; at+1 < len(text); at++ {
		rest := s.lower[at:]
		for _, k := range set.keywords[bucket(rest)] {
			if strings.HasPrefix(rest, k.word) && resume[k.rule] <= at {
				resume[k.rule] = set.rules[k.rule](&s, at)
			}
		}
	}
	return merge(s.found)
}

// merge joins the findings that overlap.
func merge(found []finding) (merged []finding) {
	slices.SortFunc(found, func(a, b finding) int { return cmp.Or(a.start-b.start, cmp.Compare(a.rule, b.rule)) })
	for _, f := range found {
		if len(merged) == 0 || f.start >= merged[len(merged)-1].end {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.end = max(last.end, f.end)
		if f.certainty > last.certainty {
			last.rule, last.certainty = f.rule, f.certainty
		}
	}
	return merged
}

// lowerASCII differs from strings.ToLower in that it never moves a byte.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool   { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool   { return isUpper(c) || isLower(c) || isDigit(c) }
func isVisible(c byte) bool { return '!' <= c && c <= '~' }
