package transcript

import (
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
