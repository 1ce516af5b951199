package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWord is the length in bytes past which a word is taken for a hash or encoded data:
// only its start is kept, and it is not searched for parts.
const maxWord = 80

// word emits the word at text[start:end], and returns where it ends with any suffix it owns.
func (s *scanner) word(start, end int) int {
	word, rest := s.text[start:end], s.text[end:]
	if len(word) > maxWord {
		s.emit(Term{Stem: fold(strings.ToValidUTF8(word[:maxWord], "")), Kind: Specific, Share: 1, At: start})
		return end
	}
	if n := languageSuffix(word, rest); n > 0 {
		s.emit(Term{Stem: fold(s.text[start : end+n]), Kind: Specific, Share: 1, At: start})
		return end + n
	}
	if strings.EqualFold(word, "go") && namesGo(s.text[:start], rest) {
		s.emit(Term{Stem: "go", Kind: Specific, Share: 1, At: start})
		return end
	}
	n, negates := contraction(rest)
	if end += n; negates {
		s.emit(Term{Stem: "not", Kind: Function, Share: 1, At: start})
		return end
	}

	parts := split(word, make([]string, 0, 8))
	for _, part := range parts {
		s.stemmed(part, start, 1/float64(len(parts)))
	}
	if len(parts) > 1 {
		s.stemmed(strings.Join(parts, ""), start, 1)
	}
	return end
}

func (s *scanner) stemmed(word string, at int, share float64) {
	t := analyze(word)
	t.At, t.Share = at, share
	s.emit(t)
}

// languageSuffix returns the length of the "++" or "#" that makes a name such as c++ or f#.
func languageSuffix(word, rest string) int {
	switch {
	case len(word) != 1 || !unicode.IsLetter(rune(word[0])):
		return 0
	case strings.HasPrefix(rest, "++"):
		return 2
	case strings.HasPrefix(rest, "#"):
		return 1
	}
	return 0
}

// namesGo tells the language from the verb and the file extension, by the words around a "go".
func namesGo(before, after string) bool {
	const near = 12
	before = strings.ToLower(before[max(0, len(before)-near):])
	after = strings.ToLower(after[:min(len(after), near)]) + " "
	for _, verb := range [...]string{".", "let's ", "let’s ", "lets ", "good to ", "please ", " i ", " we ", " you ", " it ", " this "} {
		if strings.HasSuffix(before, verb) {
			return false
		}
	}
	next := strings.TrimLeft(after, " ")
	next = next[:max(0, strings.IndexAny(next, " ,.!?\r\n"))]
	return !slices.Contains([]string{"ahead", "away", "back", "for", "into", "on", "over", "through", "to", "with", "wrong"}, next)
}

// contraction returns the length of an ending such as 's or 'll at the start of rest, and
// whether it is the 't of "don't".
func contraction(rest string) (n int, negates bool) {
	r, size := utf8.DecodeRuneInString(rest)
	if r != '\'' && r != '’' {
		return 0, false
	}
	ending := rest[size:]
	if i := strings.IndexFunc(ending, func(r rune) bool { return classify(r) != spaced }); i >= 0 {
		ending = ending[:i]
	}
	switch strings.ToLower(ending) {
	case "t":
		return size + 1, true
	case "s", "d", "m", "ll", "re", "ve":
		return size + len(ending), false
	}
	return 0, false
}

// split appends the parts of a camelCase or snake_case identifier to parts.
func split(word string, parts []string) []string {
	start, previous := 0, '_'
	for i, r := range word {
		if r == '_' || unicode.IsUpper(r) && (unicode.IsLower(previous) || startsWord(word[i:])) {
			if i > start {
				parts = append(parts, word[start:i])
			}
			if start = i; r == '_' {
				start++
			}
		}
		previous = r
	}
	if start < len(word) {
		parts = append(parts, word[start:])
	}
	return parts
}

// startsWord tells the S of "HTTPServer" from the L of "URLs".
func startsWord(s string) bool {
	return len(s) > 2 && unicode.IsLower(rune(s[1])) && 'a' <= s[2] && s[2] <= 'z'
}
