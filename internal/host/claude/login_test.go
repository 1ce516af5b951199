package claude

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/host"
)

func TestALoginsFingerprintOwesNothingToAShortSecret(t *testing.T) {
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

func TestAFingerprintTellsAccountsApart(t *testing.T) {
	const long = "ANTHROPIC_API_KEY=a-key-that-is-too-long-to-guess-"
	seen := map[uint32]bool{}
	for _, login := range []host.Login{
		{long + "one"}, {long + "two"}, {"CLAUDE_CONFIG_DIR=/work"},
		{"CLAUDE_CODE_USE_BEDROCK=1", "AWS_PROFILE=home"}, {"CLAUDE_CODE_USE_BEDROCK=1", "AWS_PROFILE=work"},
	} {
		fingerprint, gateway := Host{}.Fingerprint(login)
		assert.True(t, gateway && !seen[fingerprint] && Host{}.Distinct(login), login)
		seen[fingerprint] = true
	}
	assert.False(t, Host{}.Distinct(host.Login{"ANTHROPIC_API_KEY=hunter2"}))

	fingerprint, gateway := Host{}.Fingerprint(host.Login{"ANTHROPIC_API_KEY=", "ANTHROPIC_MODEL=opus", "AWS_PROFILE=work"})
	assert.Zero(t, fingerprint, "none of these leads away from the stored login")
	assert.False(t, gateway)
}

func TestALoginThatTheFingerprintCannotTellApartStandsInForNone(t *testing.T) {
	for _, variable := range []string{
		"ANTHROPIC_CUSTOM_HEADERS=X-Gateway-Password: hunter", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE=correct horse battery staple ",
		"ANTHROPIC_BASE_URL=https://a.example/team-",
	} {
		one, _ := Host{}.Fingerprint(host.Login{variable + "one"})
		two, _ := Host{}.Fingerprint(host.Login{variable + "two"})
		assert.Equal(t, one, two, variable)
		assert.False(t, Host{}.Distinct(host.Login{variable + "one"}), variable)
	}
	assert.True(t, Host{}.Distinct(host.Login{"ANTHROPIC_BASE_URL=https://a.example:8443/"}))
	assert.True(t, Host{}.Distinct(host.Login{"ANTHROPIC_BASE_URL=https://a.example/v1", "ANTHROPIC_API_KEY=a-key-that-is-too-long-to-guess"}))
}
