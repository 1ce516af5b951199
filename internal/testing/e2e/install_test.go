//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
)

func TestInstallRegistersAValidPlugin(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	h.Run("daybook", "install")

	plugins := h.plugins()
	require.Len(t, plugins, 1)
	assert.Equal(t, "daybook@daybook", plugins[0].ID)
	assert.True(t, plugins[0].Enabled)
	assert.Empty(t, plugins[0].Errors)
	require.DirExists(t, plugins[0].Folder)
	assert.Contains(t, h.claude("", "plugin", "validate", "--strict", plugins[0].Folder), "Validation passed")

	h.claude("", "plugin", "disable", "daybook@daybook")
	h.Run("daybook", "install")
	assert.Equal(t, plugins, h.plugins(), "installing again enables the plugin")
}

func TestInstallSaysHowToDisableClaudeMemory(t *testing.T) {
	h := newHost(t)
	other := filepath.Join(h.Dir, "other")
	h.Write(filepath.Join(other, ".claude-plugin/plugin.json"), `{"name":"claude-memory"}`)
	h.Write(filepath.Join(other, ".claude-plugin/marketplace.json"),
		`{"name":"tools","owner":{"name":"tester"},"plugins":[{"name":"claude-memory","source":"./"}]}`)
	h.claude("", "plugin", "marketplace", "add", other)
	h.claude("", "plugin", "install", "claude-memory@tools")

	const advice = "claude plugin disable claude-memory@tools --scope user"
	assert.Contains(t, h.Run("daybook", "install"), advice)
	h.Run("sh", "-c", advice)
	assert.NotContains(t, h.Run("daybook", "install"), "claude plugin disable")
}

func TestPluginDirWorksFromAnyPath(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	odd := filepath.Join(h.Dir, `it's an "odd" $path`)
	require.NoError(t, os.CopyFS(filepath.Join(odd, "bin"), os.DirFS(sandbox.Binaries(t))))
	dir := filepath.Join(odd, "plugin")

	h.Run(filepath.Join(odd, "bin", "daybook"), "install", "--dir", dir)

	assert.Empty(t, h.plugins(), "--dir registers nothing")
	assert.Contains(t, h.ask(rateQuestion, "--plugin-dir", dir).recalled(), rateLimit)
}

func TestUninstallUnregistersAndKeepsTheMemories(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	h.Run("daybook", "install")
	require.Contains(t, h.ask(rateQuestion).recalled(), rateLimit)
	plugins := h.plugins()
	require.Len(t, plugins, 1)

	h.Run("daybook", "uninstall")
	h.Run("daybook", "uninstall")

	assert.Empty(t, h.plugins())
	assert.NoDirExists(t, plugins[0].Folder)
	assert.Empty(t, h.ask(rateQuestion).recalled())
	assert.Contains(t, h.Read(".claude/memory/constraints/"+rateMemory+".json"), rateLimit)
	assert.Contains(t, h.Run("daybook", "--json", "show", rateMemory), rateLimit)
}
