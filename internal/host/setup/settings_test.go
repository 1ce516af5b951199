package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func install(t *testing.T, path, binDir string) (changed bool) {
	t.Helper()
	command, _ := json.Marshal(Build{BinDir: binDir}.HookCommand("some"))
	group := []json.RawMessage{json.RawMessage(`{"hooks":[{"command":` + string(command) + `}]}`)}
	s, err := OpenSettings(path)
	require.NoError(t, err)
	require.NoError(t, s.SetHooks(map[string][]json.RawMessage{"Start": group, "Stop": group}))
	require.NoError(t, s.Set(json.RawMessage(`{"args":["mcp"]}`), "servers", "daybook"))
	assert.Len(t, s.HookCommands(), 2)
	changed, err = s.Save()
	require.NoError(t, err)
	return changed
}

func uninstall(t *testing.T, path string) {
	t.Helper()
	s, err := OpenSettings(path)
	require.NoError(t, err)
	require.NoError(t, s.SetHooks(nil))
	s.Delete("servers", "daybook")
	_, err = s.Save()
	require.NoError(t, err)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

const commented = `// Mine.
{
	"zoom": 1.0, /* as I like it */
	"hooks": {
		"Stop": [
			{"hooks": [{"command": "echo daybook-hook"}]} // beeps
		]
	},
	"servers": {"other": {},},
	"alpha": "\u00e9" // last
}
`

func TestInstallingAndUninstallingKeepsEveryByte(t *testing.T) {
	for name, text := range map[string]string{
		"comments":     commented,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(commented, "\n", "\r\n"),
		"one line":     `{"a":1}`,
		"only a note":  "{\n  // nothing yet\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			target, path := filepath.Join(t.TempDir(), "dotfile"), filepath.Join(t.TempDir(), "settings.json")
			require.NoError(t, os.WriteFile(target, []byte(text), 0o640))
			require.NoError(t, os.Symlink(target, path))
			assert.True(t, install(t, path, "/old"))
			assert.True(t, install(t, path, "/Ann's programs"))
			assert.False(t, install(t, path, "/Ann's programs"))
			installed := read(t, target)
			assert.NotContains(t, installed, "/old")
			if strings.Contains(text, "\r") {
				assert.Equal(t, strings.Count(installed, "\n"), strings.Count(installed, "\r\n"))
			}
			uninstall(t, path)
			assert.Equal(t, text, read(t, target))
		})
	}
}

func TestAFileThatHeldOnlyDaybookGoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	uninstall(t, path)
	assert.NoDirExists(t, filepath.Dir(path))
	install(t, path, "/bin")
	assert.True(t, json.Valid([]byte(read(t, path))))
	uninstall(t, path)
	assert.NoFileExists(t, path)
}

func TestFaultySettingsAreLeftAlone(t *testing.T) {
	for _, text := range []string{`{"a":`, `[]`, `{"hooks":[]}`, `{"hooks":{"Stop":true}}`} {
		path := filepath.Join(t.TempDir(), "settings.json")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		s, err := OpenSettings(path)
		if err == nil {
			err = s.SetHooks(map[string][]json.RawMessage{"Stop": {json.RawMessage(`{}`)}})
		}
		assert.ErrorContains(t, err, path+" is left as it is", text)
	}
}

func TestASymlinkStaysThoughItsTargetIsMissing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.json")
	require.NoError(t, os.Symlink(filepath.Join("dotfiles", "agent.json"), path))
	install(t, path, "/bin")
	assert.Contains(t, read(t, filepath.Join(dir, "dotfiles", "agent.json")), "daybook-hook")
	uninstall(t, path)
	_, err := os.Readlink(path)
	assert.NoError(t, err)
}
