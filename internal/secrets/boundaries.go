package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape ends in a letter or a digit, and yet is no part of the word after it: "\n", "%20", or a terminal's colour.
var escape = lazy(`(?:\\[nrt]|\\u[0-9a-f]{4}|%[0-9a-f]{2}|\[[\d;]*m)$`)

// startsWord reports whether no ASCII letter or digit leads up to an offset.
func (s *scan) startsWord(at int) bool {
	return at == 0 || !isAlnum(s.text[at-1]) || escape().MatchString(s.before(at, 12))
}

// endOfWord returns the first offset from at on that holds no ASCII letter or digit.
func (s *scan) endOfWord(at int) int {
	for at < len(s.text) && isAlnum(s.text[at]) {
		at++
	}
	return at
}

// endOfToken corrects the end of a match. A token may be longer than its rule knows, and a rule may take
// in the sentence's full stop, or the underscores that close Markdown's emphasis.
func (s *scan) endOfToken(start, end int) int {
	token := strings.TrimRight(s.text[start:s.endOfWord(end)], ".")
	for open := start - 1; open >= 0 && s.text[open] == '_'; open-- {
		token = strings.TrimSuffix(token, "_")
	}
	return start + len(token)
}

// startOfName returns where the identifier begins that a keyword is part of.
func (s *scan) startOfName(keyword int) int {
	const longest = 50
	at := keyword
	for at > max(0, keyword-longest) && (isAlnum(s.text[at-1]) || strings.IndexByte("_.-", s.text[at-1]) >= 0) {
		at--
	}
	return at
}

// nameOf returns, in lower case, the words from a keyword's identifier up to the operator before a value.
func (s *scan) nameOf(keyword, value int) string {
	return strings.TrimRightFunc(s.lower[s.startOfName(keyword):value], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// quotes holds each opening quote with the one that closes it.
var quotes = [][2]string{
	{`\"`, `\"`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"&quot;", "&quot;"},
	{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {"『", "』"},
}

// A value is what stands after a name.
type value struct {
	text  string
	start int
	quote string // the one that opens it, if one closes it too
}

func (v value) end() int { return v.start + len(v.text) }

// longestValue bounds what is read for each keyword.
const longestValue = 256

// valueAt returns the value that starts at an offset. One without quotes also ends at any of stops.
func (s *scan) valueAt(at int, stops string) value {
	rest := s.from(at, longestValue)
	for _, pair := range quotes {
		inner, opens := strings.CutPrefix(rest, pair[0])
		if !opens {
			continue
		}
		at, rest = at+len(pair[0]), inner
		// A quote that a space follows closes something, as in: run `export PASSWORD=` and then `make`.
		if text, _, closes := strings.Cut(inner, pair[1]); closes && !strings.Contains(text, "\n") && !strings.HasPrefix(text, " ") {
			return value{text, at, pair[0]}
		}
		break
	}
	return value{text: trimValue(rest[:bareLength(rest, stops)]), start: at}
}

// nextField starts the field that follows a value in a URL's query, a connection string or a list.
var nextField = lazy(`^(?:[;,]|&(?:amp;)?)[A-Za-z_][\w. -]{0,30}=`)

// endsValue reports whether r is a space, or is foreign to the Latin script. Some scripts put no space after a word.
func endsValue(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf && !unicode.Is(unicode.Latin, r) }

// bareLength returns the length of the value without quotes that text starts with.
func bareLength(text, stops string) int {
	for i, r := range text {
		switch rest := text[i:]; {
		case endsValue(r), strings.ContainsRune("\"'`", r), strings.ContainsRune(stops, r):
			return i
		case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, "</"), strings.HasPrefix(rest, "]("):
			return i
		case strings.ContainsRune(";,&", r) && nextField().MatchString(rest):
			return i
		}
	}
	return len(text)
}

// trimValue removes the punctuation of the sentence around a value.
func trimValue(text string) string {
	text = strings.TrimRight(text, `.,;:?&|\`)
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"{", "}"}, {"<", ">"}, {"**", "**"}} {
		if inner, closes := strings.CutSuffix(text, pair[1]); closes && !strings.Contains(inner, pair[0]) {
			text = strings.TrimRight(inner, ".,;")
		}
	}
	return text
}

// reportValue reports a value, with any of it that was too long to be read. It returns the value's end.
func (s *scan) reportValue(v value, rule string) int {
	const slack = 8 // for a quote and what trimValue took
	end := v.end()
	if v.quote == "" && len(v.text) >= longestValue-slack {
		end = v.start + len(trimValue(s.text[v.start:end+bareLength(s.text[end:], tokenStops)]))
	}
	s.report(v.start, end, rule, byContext)
	return end
}
