package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/copilot"
	"daybook/internal/host/setup"
)

var build = setup.Build{BinDir: "/it's gone/bin", Version: "1.0.0"}

func newHome(t *testing.T, files map[string]string) {
	t.Helper()
	t.Setenv(copilot.HomeVariable, t.TempDir())
	require.NoError(t, os.Mkdir(filepath.Dir(copilot.HooksFile()), 0o700))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(copilot.Home(), name), []byte(text), 0o600))
	}
}

func homeFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{"mcp-config.json", "settings.json", "hooks/mine.json", "hooks/daybook.json"} {
		if text, err := os.ReadFile(filepath.Join(copilot.Home(), name)); err == nil {
			files[name] = string(text)
		}
	}
	return files
}

func install(t *testing.T) setup.Report {
	t.Helper()
	report, err := Installer{}.Install(t.Context(), build)
	require.NoError(t, err)
	return report
}

func inspect(t *testing.T, b setup.Build) string {
	t.Helper()
	advice, err := Installer{}.Inspect(t.Context(), b)
	require.NoError(t, err)
	return setup.Report{Advice: advice}.String()
}

func TestInstallRepeatsAndUninstallRestores(t *testing.T) {
	for name, before := range map[string]map[string]string{
		"a new home": {},
		"the user's own": {
			"mcp-config.json": "\uFEFF{\r\n  // mine\r\n  \"mcpServers\": {\r\n    \"other\": {\"command\": \"other\"}\r\n  }\r\n}\r\n",
			"settings.json":   `{"model": "auto"}`,
			"hooks/mine.json": `{"version":1}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			newHome(t, before)
			assert.Contains(t, inspect(t, build), "not installed")
			install(t)
			once := homeFiles(t)
			install(t)
			assert.Equal(t, once, homeFiles(t))
			assert.Empty(t, inspect(t, build))
			assert.Contains(t, inspect(t, setup.Build{BinDir: "/moved"}), "daybook install copilot")

			for _, steps := range []int{2, 0} {
				report, err := Installer{}.Uninstall(t.Context())
				require.NoError(t, err)
				assert.Len(t, report.Done, steps)
				assert.Equal(t, before, homeFiles(t))
			}
		})
	}
}

func TestInstallChangesNothingThatItCannotTake(t *testing.T) {
	for text, want := range map[string]string{`{"mcpServers":`: "mend it", `{"mcpServers":{"daybook":{"command":"diary"}}}`: "another MCP server"} {
		before := map[string]string{"mcp-config.json": text}
		newHome(t, before)
		_, err := Installer{}.Install(t.Context(), build)
		require.ErrorContains(t, err, want)
		assert.Equal(t, before, homeFiles(t))
	}
}

func TestTheHooksGoEvenIfTheServerCannot(t *testing.T) {
	newHome(t, map[string]string{"hooks/daybook.json": "{}", "mcp-config.json": `{"mcpServers":{"daybook":`})
	_, err := Installer{}.Uninstall(t.Context())
	require.Error(t, err)
	assert.False(t, Installer{}.Installed())
}

func TestInstallTakesThePluginsPlace(t *testing.T) {
	newHome(t, map[string]string{"settings.json": `{"disableAllHooks":true,"enabledPlugins":{"daybook@daybook":true}}`})
	assert.Contains(t, inspect(t, build), "Claude Code plugin")
	assert.Contains(t, install(t).String(), "plugin off")
	assert.Contains(t, inspect(t, build), "disableAllHooks")
	_, err := Installer{}.Uninstall(t.Context())
	require.NoError(t, err)
	assert.JSONEq(t, `{"disableAllHooks":true}`, homeFiles(t)["settings.json"])
}

func TestAHookSucceedsWithoutItsProgram(t *testing.T) {
	var file struct{ Hooks map[string][]hook }
	require.NoError(t, json.Unmarshal(hooksFile(build), &file))
	out, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", file.Hooks["PreToolUse"][0].Bash).Output()
	require.NoError(t, err)
	assert.Empty(t, out)
}
