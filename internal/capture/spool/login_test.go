package spool

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoginsMarkOwesNothingToASecret(t *testing.T) {
	mark := func(secret, host string) uint32 {
		mark, gateway := Login{
			"ANTHROPIC_API_KEY=" + secret, "CLAUDE_CODE_OAUTH_TOKEN=" + secret,
			"ANTHROPIC_BASE_URL=https://me:" + secret + "@" + host + "/" + secret,
		}.Fingerprint()
		assert.True(t, gateway)
		return mark
	}
	assert.Equal(t, mark("one", "a.example"), mark("two", "a.example"))
	assert.NotEqual(t, mark("one", "a.example"), mark("one", "b.example"))
}
