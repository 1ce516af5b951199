package claude

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/host"
)

func TestALoginsFingerprintOwesNothingToASecret(t *testing.T) {
	fingerprint := func(secret, server string) uint32 {
		fingerprint, gateway := Host{}.Fingerprint(host.Login{
			"ANTHROPIC_API_KEY=" + secret, "CLAUDE_CODE_OAUTH_TOKEN=" + secret,
			"ANTHROPIC_BASE_URL=https://me:" + secret + "@" + server + "/" + secret,
		})
		assert.True(t, gateway)
		return fingerprint
	}
	assert.Equal(t, fingerprint("one", "a.example"), fingerprint("two", "a.example"))
	assert.NotEqual(t, fingerprint("one", "a.example"), fingerprint("one", "b.example"))
}
