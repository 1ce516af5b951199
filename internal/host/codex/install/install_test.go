//go:build unix

package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/codex"
	"daybook/internal/host/codex/configfile"
	"daybook/internal/host/setup"
)

var build = setup.Build{BinDir: "/opt/my tools", Version: "1.0.0"}

// scratch gives the test a folder of the client's that is also the PATH, and returns the path of its config.toml.
func scratch(t *testing.T, config string) string {
	t.Helper()
	dir := t.TempDir()
	for _, variable := range []string{"HOME", "PATH", codex.HomeVariable} {
		t.Setenv(variable, dir)
	}
	require.NoError(t, os.WriteFile(codex.ConfigFile(dir), []byte(config), 0o600))
	return codex.ConfigFile(dir)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func install(t *testing.T, b setup.Build) setup.Report {
	t.Helper()
	report, err := Installer{}.Install(t.Context(), b)
	require.NoError(t, err)
	return report
}

func TestUninstallingGivesTheSettingsBack(t *testing.T) {
	const usual = "# mine\nmodel = \"x\" # fast\nnote = '''\n[mcp_servers.daybook]\n'''\n\n[mcp_servers.other]\nargs = [\n  # first\n  \"a\",\n]\n# end\n"
	for _, config := range []string{usual, "\uFEFF" + strings.ReplaceAll(usual, "\n", "\r\n"), "a = 1\n\n"} {
		path := scratch(t, config)
		assert.Equal(t, []setup.Advice{askForTrust()}, install(t, build).Advice)
		installed := read(t, path)
		assert.True(t, strings.HasPrefix(installed, config), installed)
		assert.Contains(t, installed, `tools.save.approval_mode = "approve"`)
		assert.Contains(t, installed, `tools.configure.approval_mode = "prompt"`)

		assert.Empty(t, install(t, build).Advice)
		assert.Equal(t, installed, read(t, path))

		_, err := Installer{}.Uninstall(t.Context())
		require.NoError(t, err)
		assert.Equal(t, config, read(t, path))
		assert.NoFileExists(t, codex.HooksFile())
	}
}

func TestTheUsersChoicesForTheServerStay(t *testing.T) {
	path := scratch(t, "[mcp_servers.'daybook']\ncommand = \"daybook\"\nargs = [\n\"mcp\"]\n\n[mcp_servers.daybook.tools.retire]\napproval_mode = \"prompt\"\n[tui]\na = 1")
	target := filepath.Join(t.TempDir(), "dotfile")
	require.NoError(t, os.Rename(path, target))
	require.NoError(t, os.Symlink(target, path))

	install(t, build)

	config, err := configfile.Open(target)
	require.NoError(t, err)
	s, err := readSettings(config)
	require.NoError(t, err)
	assert.Equal(t, build.CLI(), s.Servers["daybook"].Command)
	assert.Equal(t, serverArgs, s.Servers["daybook"].Args)
	assert.NotContains(t, read(t, target), "tools.retire.approval_mode")

	_, err = Installer{}.Uninstall(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "[tui]\na = 1", read(t, path))
}

func TestTheUsersOwnHooksStay(t *testing.T) {
	scratch(t, "")
	const own = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`
	require.NoError(t, os.WriteFile(codex.HooksFile(), []byte(own), 0o600))

	install(t, build)
	assert.Regexp(t, `(?s)"Stop".*say done.*daybook-hook`, read(t, codex.HooksFile()), "the client trusts a hook by its place")

	_, err := Installer{}.Uninstall(t.Context())
	require.NoError(t, err)
	assert.JSONEq(t, own, read(t, codex.HooksFile()))
}

func TestSettingsThatCannotBeChangedAreLeftAlone(t *testing.T) {
	for config, want := range map[string]string{
		"model = ": "not valid TOML",
		"mcp_servers = { other = { command = 'x' } }": "a table of its own",
	} {
		path := scratch(t, config)
		_, err := Installer{}.Install(t.Context(), build)
		require.ErrorContains(t, err, want)
		assert.Equal(t, config, read(t, path))
		assert.NoFileExists(t, codex.HooksFile())
	}
}

func TestAnotherServerOfTheSameNameIsLeftAlone(t *testing.T) {
	for _, config := range []string{"[mcp_servers.daybook]\ncommand = 'npx'\n", "[mcp_servers.daybook]\nurl = 'https://diary.example'\n"} {
		path := scratch(t, config)
		_, err := Installer{}.Install(t.Context(), build)
		require.ErrorContains(t, err, "another MCP server")
		_, err = Installer{}.Uninstall(t.Context())
		require.NoError(t, err)
		assert.Equal(t, config, read(t, path))
	}
}

func TestInspect(t *testing.T) {
	inspect := func(b setup.Build) string {
		advice, err := Installer{}.Inspect(t.Context(), b)
		require.NoError(t, err)
		return setup.Report{Advice: advice}.String()
	}
	clientSays := func(trust string) {
		script := fmt.Sprintf("#!/bin/sh\nread -r a; read -r b; read -r c\necho '{\"id\":1}'\n"+
			"echo \"{\\\"id\\\":2,\\\"result\\\":{\\\"data\\\":[{\\\"hooks\\\":[{\\\"command\\\":\\\"%s\\\",\\\"enabled\\\":true,\\\"trustStatus\\\":\\\"%s\\\"}]}]}}\"\n",
			build.HookCommand("codex"), trust)
		require.NoError(t, os.WriteFile(filepath.Join(codex.Home(), "codex"), []byte(script), 0o700))
	}
	path := scratch(t, "")
	assert.Contains(t, inspect(build), "not installed")
	install(t, build)
	assert.Contains(t, inspect(setup.Build{BinDir: "/elsewhere"}), "not this daybook's")
	assert.Contains(t, inspect(build), "codex is not on the PATH")
	clientSays("modified")
	assert.Contains(t, inspect(build), "once you trust them")
	clientSays("trusted")
	assert.Empty(t, inspect(build))

	require.NoError(t, os.WriteFile(path, []byte(read(t, path)+"[features]\nhooks = false\n[plugins.\"daybook@daybook\"]\nenabled = true\n"), 0o600))
	assert.Regexp(t, `(?s)switched off.*codex plugin remove`, inspect(build))
}
