// Package plain keeps users' text text: it removes what a terminal or a prompt would act on, and
// cuts at character boundaries.
package plain

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// escapes matches the sequences that give a terminal's text a colour, a link or a place on the screen.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(\a|\x1b\\)|\([0-9A-Z])`)
})

// WithoutEscapes drops a terminal's escape sequences, such as colour codes.
func WithoutEscapes(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return escapes().ReplaceAllString(s, "")
}

// Text drops escape sequences, and control and invisible formatting characters, but for newlines, tabs and the joiners
// that emoji and several scripts are spelled with.
func Text(s string) string {
	const blackFlag, firstTag, cancelTag, longestRegion = 0x1F3F4, 0xE0020, 0xE007F, 7
	tagsLeft := 0 // tag characters can hide a message; they only belong in a region's flag
	return strings.Map(func(r rune) rune {
		if firstTag <= r && r <= cancelTag && tagsLeft > 0 {
			tagsLeft--
			return r
		}
		tagsLeft = 0
		switch {
		case r == blackFlag:
			tagsLeft = longestRegion
		case r == '\n', r == '\t', unicode.Is(unicode.Join_Control, r):
		case unicode.IsControl(r), r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, WithoutEscapes(s))
}

// Line is Text on one line, with each run of white space as one space.
func Line(s string) string {
	return strings.Join(strings.Fields(Text(strings.ReplaceAll(s, "\r", " "))), " ")
}

// Clip shortens s to at most n characters, of which the last is an ellipsis if any were cut.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	if n < 1 {
		return ""
	}
	return strings.TrimRightFunc(string([]rune(s)[:n-1]), unicode.IsSpace) + "…"
}

// Count spells an amount: Count(1, "memory", "memories") is "1 memory".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// ShellWord returns s as one word of a POSIX shell, in quotes if it needs them.
func ShellWord(s string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@._/-"
	if s != "" && strings.Trim(s, safe) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
