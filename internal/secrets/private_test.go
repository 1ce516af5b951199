package secrets

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedactMasksPrivateParts(t *testing.T) {
	for text, want := range map[string]string{
		"a <PRIVATE>b\n<private>c</private> b</private> d": "a [REDACTED] d",
		"a <private>b <private>c</private> d":              "a [REDACTED] d",
		"<private>a</private> needs <private> tags":        "[REDACTED] needs <private> tags",
	} {
		s := String(text)
		assert.Equal(t, []string{"private"}, Redact(&s))
		assert.Equal(t, want, string(s))
		assert.Empty(t, Redact(&s))
	}
}
