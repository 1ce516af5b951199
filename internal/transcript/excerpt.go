package transcript

import (
	"strings"

	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
)

// Excerpt returns the start of something said, on one line of at most n characters, without its
// private parts or any secret.
func Excerpt(text string, n int) string {
	// A secret is only recognised whole, so far more is scanned than is kept.
	const scanned = 16 << 10
	return plain.Clip(plain.Line(secrets.Text(plain.Text(plain.Clip(Public(text), scanned)))), n)
}

// OuterLines keeps about n bytes of whole lines, from the two ends of a text. A secret that was cut within its
// line would no longer be recognised.
func OuterLines(text string, n int) string {
	if len(text) <= n {
		return text
	}
	head, tail := text[:n/2], text[len(text)-n/2:]
	_, tail, _ = strings.Cut(tail, "\n")
	return head[:strings.LastIndexByte(head, '\n')+1] + "[…]\n" + tail
}
