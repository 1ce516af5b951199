package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/setup"
)

var build = setup.Build{BinDir: "/opt/day book", Version: "1.0.0"}

func homeWith(t *testing.T, settings string) {
	t.Helper()
	t.Setenv(gemini.HomeVariable, t.TempDir())
	require.NoError(t, os.MkdirAll(gemini.Home(), 0o700))
	require.NoError(t, os.WriteFile(gemini.SettingsFile(), []byte(settings), 0o600))
}

func inspect(t *testing.T, b setup.Build) (texts string) {
	t.Helper()
	advice, err := Installer{}.Inspect(t.Context(), b)
	require.NoError(t, err)
	for _, a := range advice {
		texts += a.Text
	}
	return texts
}

func install(t *testing.T, b setup.Build) string {
	t.Helper()
	_, err := Installer{}.Install(t.Context(), b)
	require.NoError(t, err)
	return host.ReadText(gemini.SettingsFile())
}

func TestInstallRepeatsAndUninstallRestores(t *testing.T) {
	const own = "{\r\n\t// mine\r\n\t\"hooks\": {\"BeforeAgent\": [{\"hooks\": [{\"command\": \"say hi\"}]}]},\r\n" +
		"\t\"mcpServers\": {\"other\": {\"command\": \"other\"}}\r\n}\r\n"
	homeWith(t, own)
	assert.Contains(t, inspect(t, build), "not installed")

	install(t, setup.Build{BinDir: "/old"})
	assert.Contains(t, inspect(t, build), "/old/daybook-hook")
	installed := install(t, build)
	assert.NotContains(t, installed, "/old")
	assert.Equal(t, installed, install(t, build))
	assert.True(t, Installer{}.Installed())
	assert.Empty(t, inspect(t, build))
	assert.Contains(t, host.ReadText(policyFile()), `"mcp_daybook_get"`)
	assert.NotContains(t, host.ReadText(policyFile()), "configure")

	for _, steps := range []int{2, 0} {
		report, err := Installer{}.Uninstall(t.Context())
		require.NoError(t, err)
		assert.Len(t, report.Done, steps)
		assert.Equal(t, own, host.ReadText(gemini.SettingsFile()))
		assert.NoDirExists(t, filepath.Dir(policyFile()))
	}
}

func TestInstallChangesNothingThatItCannotFinish(t *testing.T) {
	for settings, want := range map[string]string{
		`{"ui": `:         "cannot be read",
		`{"hooks": "no"}`: "is not an object",
		`{"mcpServers": {"daybook": {"command": "diary"}}}`: "runs another program",
	} {
		homeWith(t, settings)
		_, err := Installer{}.Install(t.Context(), build)
		require.ErrorContains(t, err, want)
		assert.Equal(t, settings, host.ReadText(gemini.SettingsFile()))
		assert.NoFileExists(t, policyFile())
	}
	_, err := Installer{}.Install(t.Context(), setup.Build{BinDir: "/opt/$USER"})
	assert.ErrorContains(t, err, `without "$"`)
}

func TestInspectNamesTheSettingInTheWay(t *testing.T) {
	for settings, want := range map[string]string{
		`{"hooksConfig": {"enabled": false}}`:        "hooksConfig.enabled",
		`{"hooksConfig": {"disabled": ["daybook"]}}`: "hooksConfig.disabled",
		`{"mcp": {"excluded": ["daybook"]}}`:         "mcp.excluded",
		`{"mcp": {"allowed": ["other"]}}`:            "mcp.allowed",
		`{"tools": {"sandbox": "docker"}}`:           "tools.sandbox",
	} {
		homeWith(t, settings)
		install(t, build)
		assert.Contains(t, inspect(t, build), want)
	}
}

func TestAHookThatIsGoneDoesNotFail(t *testing.T) {
	assert.NoError(t, exec.Command("/bin/sh", "-c", hookCommand(setup.Build{BinDir: t.TempDir()})).Run())
}
