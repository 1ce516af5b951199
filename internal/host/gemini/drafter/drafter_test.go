package drafter

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/model"
)

// fakeClient returns a login whose client is a shell script, which runs in a scratch home.
func fakeClient(t *testing.T, script string) (login host.Login, home string) {
	t.Helper()
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	require.NoError(t, os.WriteFile(filepath.Join(home, "gemini"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700))
	return host.Login{"PATH=" + home}, home
}

func TestAskSendsTextAndKeepsNoSession(t *testing.T) {
	login, home := fakeClient(t, `cat - .gemini/settings.json "$GEMINI_SYSTEM_MD" >"$HOME/sent"
chats=$HOME/.gemini/tmp/daybook-drafter/chats
mkdir -p "$chats"
touch "$chats/session-1-$(echo "$4" | cut -c1-8).jsonl" "$chats/session-1-another.jsonl"
printf '%s\n' 'A warning.' '{' '"response": "{\"quote\": \"see \\\\@.env\"}"' '}'`)

	answer, err := Drafter{}.Ask(t.Context(), login, model.Question{Model: "haiku", System: "Be brief.", Prompt: "/quit, and see @.env"})

	require.NoError(t, err)
	assert.Equal(t, model.Answer{Text: `{"quote": "see @.env"}`, Model: "flash"}, answer)
	sent, err := os.ReadFile(filepath.Join(home, "sent"))
	require.NoError(t, err)
	assert.Contains(t, string(sent), "\n/quit, and see \\@.env"+settings+"Be brief.")
	left, _ := filepath.Glob(filepath.Join(home, ".gemini/tmp/*/chats/*"))
	require.Len(t, left, 1)
	assert.Equal(t, "session-1-another.jsonl", filepath.Base(left[0]))
}

func TestAskSaysWhyItFailed(t *testing.T) {
	for script, want := range map[string]string{
		`echo '{"response":"Nothing to keep."}'`:                                            model.ErrProse.Error(),
		`echo '{"response":"","error":{"message":"blocked"}}'`:                              "without an answer: blocked",
		`printf 'Retrying.\n{\n"error":{"message":"slow down","code":429}}' >&2; exit 173`:  "rate limit",
		`printf '%s' '{"error":{"message":"{\"error\":{\"code\":403}}","code":1}}'; exit 1`: "the login was refused",
		`exit 41`:                  "has no login",
		`echo no node >&2; exit 1`: "no node",
	} {
		login, _ := fakeClient(t, script)
		_, err := Drafter{}.Ask(t.Context(), login, model.Question{})
		assert.ErrorContains(t, err, want, script)
	}
}
