package drafter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/model"
)

// fake returns the login of a client that runs a script, and the folder that is its home.
func fake(t *testing.T, script string) (login host.Login, home string) {
	t.Helper()
	home = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, "copilot"), []byte("#!/bin/sh\n"+script), 0o700))
	return host.Login{"PATH=" + home, "COPILOT_HOME=" + home, "SEEN=" + filepath.Join(home, "seen")}, home
}

func TestAskSharesOnlyTheStoredLogin(t *testing.T) {
	login, home := fake(t, `{ echo "$COPILOT_HOME"; echo * "$COPILOT_MODEL" "$COPILOT_AUTO_TIER" "$@"; /bin/cat config.json -; } >"$SEEN"
echo '{"type":"assistant.message","data":{"model":"small","content":"{}"}}'`)
	require.NoError(t, os.WriteFile(filepath.Join(home, "config.json"), []byte("logged in\n"), 0o600))

	answer, err := Drafter{}.Ask(t.Context(), login, model.Question{Model: "haiku", System: "Draft.", Prompt: "The talk"})

	require.NoError(t, err)
	assert.Equal(t, model.Answer{Text: "{}", Model: "small"}, answer)
	seen, err := os.ReadFile(filepath.Join(home, "seen"))
	require.NoError(t, err)
	scratch, rest, _ := strings.Cut(string(seen), "\n")
	assert.NoDirExists(t, scratch)
	assert.Regexp(t, `(?s)^config.json auto efficiency --available-tools=none .*\nlogged in\nDraft\..*The talk$`, rest)
	assert.FileExists(t, filepath.Join(home, "config.json"))
}

func TestAskExplainsAFailure(t *testing.T) {
	for script, want := range map[string]string{
		`echo '{"type":"assistant.message","data":{"content":"Sure!"}}'`:               model.ErrProse.Error(),
		`echo '{"type":"session.error","data":{"statusCode":401}}'; exit 1`:            "copilot login",
		`echo '{"type":"session.error","data":{"errorType":"context_limit"}}'; exit 1`: model.ErrCut.Error(),
		`echo 'No authentication information found' >&2; exit 1`:                       "No authentication",
		`exit 0`: "without an answer",
	} {
		login, _ := fake(t, script)
		_, err := Drafter{}.Ask(t.Context(), login, model.Question{Model: "haiku"})
		assert.ErrorContains(t, err, want)
	}
}
