package secrets

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type lines []string

func (l lines) Rewrite(change func(string) string) {
	for i := range l {
		l[i] = change(l[i])
	}
}

// noise is made at run time, so that no scanner takes this file for a leak.
func noise(seed string) string {
	sum := sha512.Sum512([]byte(seed))
	return strings.NewReplacer("+", "p", "/", "s").Replace(base64.RawStdEncoding.EncodeToString(sum[:]))
}

func TestSecretIsMaskedWhereverItOccurs(t *testing.T) {
	secret := noise("a")[:24]
	texts := lines{"only " + secret, "api_key = " + secret, "nothing here"}
	assert.Equal(t, []string{"generic-api-key"}, Redact(texts))
	assert.Equal(t, lines{"only " + Mask, "api_key = " + Mask, "nothing here"}, texts)
	assert.Empty(t, Redact(texts), "a mask is no secret")
}

func TestKeyPastedAsLinesIsFound(t *testing.T) {
	const kind = " RSA PRIVATE" + " KEY-----"
	key := lines{"-----BEGIN" + kind, noise("b"), noise("c"), "-----END" + kind}
	assert.Empty(t, Redact(key[:1]), "a note may mention the first line")
	assert.Equal(t, []string{"private-key"}, NewScanner(10).Scan(key))
	assert.Equal(t, []string{"private-key"}, Redact(key))
	assert.Equal(t, lines{Mask, Mask, Mask, Mask}, key)
}

func TestProseIsLeftAlone(t *testing.T) {
	const text = "The API key lives in VAULT_TOKEN; commit 4549e71 rotates the password every 30 days."
	assert.Equal(t, text, Text(text))
}

func TestThePasswordOfAURLIsMasked(t *testing.T) {
	for _, user := range []string{"admin", ""} {
		assert.Equal(t, "redis://"+user+":"+Mask+"@db:6379/0", Text("redis://"+user+":"+noise("d")[:12]+"%21@db:6379/0"))
	}
	for _, password := range []string{"postgres", "dev", "YOUR_PASSWORD", "${DB_PASSWORD}", "<password>", "********", Mask} {
		url := "postgres://postgres:" + password + "@localhost:5432/shop"
		assert.Equal(t, url, Text(url))
	}
}

func TestScanPassesWhatAnotherMachineHasRedacted(t *testing.T) {
	commit := fmt.Sprintf("%x", sha512.Sum512(nil))[:40] // which one rule takes for a token, if its keyword is near
	texts := lines{"We search with Sourcegraph", commit}
	assert.Empty(t, Redact(texts[1:]))
	assert.Empty(t, Redact(texts), "the commit was seen before")
	assert.Empty(t, NewScanner(10).Scan(texts))

	texts = lines{"api_key = " + noise("e")[:24], "<private>x</private>"}
	before := slices.Clone(texts)
	assert.Equal(t, []string{"generic-api-key", "private"}, NewScanner(10).Scan(texts))
	assert.Equal(t, before, texts)
	Redact(texts)
	assert.Empty(t, NewScanner(10).Scan(texts))
}
