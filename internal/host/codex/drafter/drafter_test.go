//go:build unix

package drafter

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/model"
)

// fake returns a login whose client runs a script, and has a config.toml.
func fake(t *testing.T, config, script string) host.Login {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "codex"), []byte("#!/bin/sh\n"+script), 0o700))
	require.NoError(t, os.WriteFile(codex.ConfigFile(dir), []byte(config), 0o600))
	return host.Login{"PATH=" + dir, "HOME=" + dir, "CODEX_HOME=" + dir}
}

func TestWhatTheClientPrints(t *testing.T) {
	says := func(text string) string {
		return `printf '%s\n' '{"type":"item.completed","item":{"type":"agent_message","text":"` + text + `"}}' '{"type":"turn.completed"}'`
	}
	fails := func(text string) string {
		return `echo '{"type":"turn.failed","error":{"message":"` + text + `"}}'; exit 1`
	}

	answer, err := Drafter{}.Ask(t.Context(), fake(t, "", says("```json\\n{\\\"drafts\\\":[]}\\n```")), model.Question{Model: "haiku"})
	require.NoError(t, err)
	assert.Equal(t, model.Answer{Text: `{"drafts":[]}`, Model: "gpt-6-luna"}, answer)

	for script, want := range map[string]string{
		says("Nothing to keep."):                                          model.ErrProse.Error(),
		fails("unexpected status 401 Unauthorized: no"):                   "codex login",
		fails("exceeded retry limit, last status: 429 Too Many Requests"): "rate limit",
		fails("You have hit your usage limit."):                           "usage limit",
		"echo no such flag >&2; exit 2":                                   "no such flag",
		"":                                                                "without an answer",
	} {
		_, err := Drafter{}.Ask(t.Context(), fake(t, "", script), model.Question{Model: "haiku"})
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyTheWayToTheAccountIsTakenFromTheSettings(t *testing.T) {
	login := fake(t, `model = "own"
model_provider = "my.work"
cli_auth_credentials_store = "keyring"
[model_providers."my.work"]
base_url = "http://127.0.0.1:1"
experimental_bearer_token = "secret-token"
http_headers = { X-Team = "secret-header" }
[mcp_servers.tracker]
command = "tracker"
`, "")
	r, err := routeFor(login, "haiku")
	require.NoError(t, err)
	assert.Equal(t, []string{
		"-c", "model_provider='my.work'", "-c", "model_reasoning_effort='low'", "-c", "cli_auth_credentials_store='keyring'",
		"-c", "model_providers={'my.work' = {base_url = 'http://127.0.0.1:1', env_http_headers = {X-Team = 'DAYBOOK_PROVIDER_SECRET_1'}, env_key = 'DAYBOOK_PROVIDER_SECRET_0'}}",
		"--model", "own",
	}, r.args)
	assert.Equal(t, []string{"DAYBOOK_PROVIDER_SECRET_0=secret-token", "DAYBOOK_PROVIDER_SECRET_1=secret-header"}, r.env)

	r, err = routeFor(append(login, codex.ProviderVariable+"=ollama"), "haiku")
	require.NoError(t, err)
	assert.Contains(t, r.args, "model_provider='ollama'")
	assert.Empty(t, r.env)
	assert.Empty(t, r.model)
}
