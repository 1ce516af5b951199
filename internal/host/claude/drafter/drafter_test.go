//go:build !windows

package drafter

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/model"
)

func TestResetTime(t *testing.T) {
	now := time.Date(2026, 12, 29, 13, 30, 20, 0, time.UTC)
	for message, want := range map[string]string{
		"You've hit your 5-hour limit · resets 5:40pm (Europe/Berlin)":    "2026-12-29 16:40:00",
		"You've hit your limit · resets 12am (UTC)":                       "2026-12-30 00:00:00",
		"You've hit your limit · resets 1:30pm (UTC)":                     "2026-12-29 13:30:00",
		"You've hit your weekly limit · resets Dec 31, 11am (UTC)":        "2026-12-31 11:00:00",
		"You've hit your weekly limit · resets Jan 2, 2027, 6:30pm (UTC)": "2027-01-02 18:30:00",
		"Weekly limit reached ∙ resets Jan 2 at 6\u202fPM (Asia/Tokyo)":   "2027-01-02 09:00:00",
		"resets 99am (UTC)":   "0001-01-01 00:00:00",
		"Rate limit exceeded": "0001-01-01 00:00:00",
	} {
		assert.Equal(t, want, resetTime(message, now).UTC().Format(time.DateTime), message)
	}
}

func TestAResultSaysWhyTheModelStopped(t *testing.T) {
	for text, want := range map[string]error{
		`{"is_error":true,"stop_reason":"refusal","result":"API Error"}`:                  model.ErrRefused,
		`{"is_error":true,"stop_reason":"stop_sequence","api_error":"max_output_tokens"}`: model.ErrCut,
		`{"stop_reason":"max_tokens","result":"{"}`:                                       model.ErrCut,
		`{"stop_reason":"end_turn","result":"Sure!"}`:                                     model.ErrProse,
		`{"stop_reason":"tool_use","structured_output":{}}`:                               nil,
	} {
		var r result
		require.NoError(t, json.Unmarshal([]byte(text), &r))
		_, err := r.answer("haiku")
		assert.ErrorIs(t, err, want, text)
	}
}

func TestTheProgramBehindABatchFileIsFound(t *testing.T) {
	for script, want := range map[string]string{
		"@ECHO off\r\nSET dp0=%~dp0\r\n" + `"%dp0%\node_modules\@anthropic-ai\claude-code\bin\claude.exe"   %*`: "bin/node_modules/@anthropic-ai/claude-code/bin/claude.exe",
		`@"%~dp0\..\global\claude-code\bin\claude.exe" %*`:                                                      "global/claude-code/bin/claude.exe",
		`node "%dp0%\cli.js" %*`: "",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "bin", "claude.cmd")
		require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(script), 0o600))
		program, err := behindScript(path)
		if want == "" {
			assert.ErrorContains(t, err, "claude install")
		} else {
			assert.Equal(t, filepath.Join(dir, want), program)
		}
	}
}

// installFake makes a shell script the client that is found.
func installFake(t *testing.T, script string) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("PATH", dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "claude"), []byte("#!/bin/sh\n"+script), 0o700))
}

func TestAnOldClientIsNamedAsTheCause(t *testing.T) {
	for version, want := range map[string]error{"2.1.63": errTooOld, "2.0.999": errTooOld, "2.1.169": nil, "2.10.0-beta.1": nil, "unknown": nil} {
		installFake(t, "echo '"+version+" (Claude Code)'")
		require.ErrorIs(t, Client{}.Check(t.Context()), want, version)
	}
	installFake(t, `echo "error: unknown option '--safe-mode'" >&2; exit 1`)
	_, err := Client{}.Ask(t.Context(), model.Question{})
	assert.ErrorContains(t, err, "needs Claude Code 2.1.169 or later")
}

func TestTheStoredLoginGetsTheUserAndTheProxy(t *testing.T) {
	installFake(t, `echo "{\"structured_output\": \"$USER $HTTPS_PROXY\"}"`)
	t.Setenv("USER", "dev")
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	answer, err := Client{}.Ask(t.Context(), model.Question{})
	require.NoError(t, err)
	assert.Equal(t, `"dev http://127.0.0.1:1"`, answer.Text)

	answer, err = Client{Login: []string{"USER=other"}}.Ask(t.Context(), model.Question{})
	require.NoError(t, err)
	assert.Equal(t, `"other "`, answer.Text, "a session without a proxy goes without")
}
