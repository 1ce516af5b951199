package plugin

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeClaude makes a script the only program on PATH. It answers "claude plugin ARGS" from cases,
// which are branches of a shell case statement on ARGS. The result returns the calls so far.
func fakeClaude(t *testing.T, cases string) (calls func() []string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	put(t, filepath.Join(dir, "claude"), `#!/bin/sh
[ "$1" = plugin ] || exit 2
shift
printf '%s\n' "$*" >>"$0.log"
case "$*" in
`+cases+`
esac
`)
	return func() []string {
		return strings.Split(strings.TrimSpace(tree(t, dir)["claude.log"]), "\n")
	}
}

func lists(plugins ...string) string {
	return `"list --json") echo '[` + strings.Join(plugins, ",") + `]';;`
}

const (
	listed       = `{"id":"daybook@daybook","version":"1.0.0","scope":"user","enabled":true}`
	marketplaces = `"marketplace list --json") echo '[{"name":"other"},{"name":"daybook"}]';;`
)

func TestInstallRegistersTheFolder(t *testing.T) {
	calls, b := fakeClaude(t, lists(listed)), newBuild(t, "1.0.0")
	t.Chdir(t.TempDir())
	dir, err := filepath.Abs("my plugin")
	require.NoError(t, err)

	r, err := Install(t.Context(), "my plugin", b)

	require.NoError(t, err)
	assert.Equal(t, []string{"marketplace add " + dir, "install daybook@daybook", "list --json"}, calls())
	assert.Equal(t, fresh(t, b), tree(t, dir))
	assert.True(t, r.Registered)
	assert.Equal(t, "Wrote the plugin to "+dir+".\nRegistered daybook@daybook 1.0.0 with Claude Code. New sessions load it.", r.String())
}

func TestInstallRecordsANewVersion(t *testing.T) {
	calls := fakeClaude(t, lists(listed))
	_, err := Install(t.Context(), t.TempDir(), newBuild(t, "1.1.0"))
	require.NoError(t, err)
	assert.Contains(t, calls(), "update daybook@daybook --scope user")
}

func TestInstallAdvises(t *testing.T) {
	for name, tc := range map[string]struct{ cases, want string }{
		"claude-memory for the user": {
			lists(listed, `{"id":"claude-memory@tools","scope":"user","enabled":true}`,
				`{"id":"claude-memory@old","scope":"user","enabled":false}`,
				`{"id":"claude-memory-viewer@tools","scope":"user","enabled":true}`),
			"run:\n  claude plugin disable claude-memory@tools --scope user",
		},
		"claude-memory for a project": {
			lists(listed, `{"id":"claude-memory@tools","scope":"project","enabled":true,"projectPath":"/src/app"}`),
			"run in /src/app:\n  claude plugin disable claude-memory@tools --scope project",
		},
		"disabled by the project": {
			lists(strings.Replace(listed, "true", "false", 1)),
			"run:\n  claude plugin enable daybook@daybook",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fakeClaude(t, tc.cases)
			r, err := Install(t.Context(), t.TempDir(), newBuild(t, "1.0.0"))
			require.NoError(t, err)
			assert.Len(t, r.Advice, 1)
			assert.Contains(t, r.String(), tc.want)
		})
	}
}

func TestInstallWithoutClaudeGivesCommandsThatWork(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir, b := filepath.Join(t.TempDir(), `it's  "$odd"; \`), newBuild(t, "1.0.0")

	r, err := Install(t.Context(), dir, b)

	require.NoError(t, err)
	assert.False(t, r.Registered)
	assert.Equal(t, fresh(t, b), tree(t, dir))
	require.Len(t, r.Advice, 1)
	calls := fakeClaude(t, "")
	require.NoError(t, exec.Command("/bin/sh", "-ec", strings.Join(r.Advice[0].Commands, "\n")).Run())
	assert.Equal(t, []string{"marketplace add " + dir, "install daybook@daybook"}, calls())
}

func TestInstallReportsWhatWentWrong(t *testing.T) {
	for want, cases := range map[string]string{
		"claude plugin install daybook@daybook: exit status 1: blocked by policy": `install*) echo Installing; echo blocked by policy >&2; exit 1;;`,
		"upgrade Claude Code": `list*) echo No plugins;;`,
		"does not list it":    lists(),
	} {
		fakeClaude(t, cases)
		r, err := Install(t.Context(), t.TempDir(), newBuild(t, "1.0.0"))
		require.ErrorContains(t, err, want)
		assert.False(t, r.Registered)
	}
}

func TestInstallEndsAHungClaudeWhenCanceled(t *testing.T) {
	calls := fakeClaude(t, `*) exec /bin/sleep 600;;`)
	dir, b := t.TempDir(), newBuild(t, "1.0.0")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failed := make(chan error, 1)
	go func() {
		_, err := Install(ctx, dir, b)
		failed <- err
	}()
	require.Eventually(t, func() bool { return calls()[0] != "" }, patience, 5*time.Millisecond)

	cancel()

	assert.ErrorIs(t, <-failed, context.Canceled)
}

func installed(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "plugin")
	require.NoError(t, Write(dir, newBuild(t, "1.0.0")))
	return dir
}

func TestUninstallIsSafeToRepeat(t *testing.T) {
	dir, calls := installed(t), fakeClaude(t, marketplaces)
	r, err := Uninstall(t.Context(), dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"marketplace list --json", "marketplace remove daybook"}, calls())
	assert.Equal(t, "Unregistered daybook@daybook from Claude Code.\nRemoved the plugin from "+dir+".", r.String())
	assert.NoDirExists(t, dir)

	calls = fakeClaude(t, `*) echo '[{"name":"other"}]';;`)
	r, err = Uninstall(t.Context(), dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"marketplace list --json"}, calls())
	assert.Equal(t, "The plugin is not installed.", r.String())
}

func TestUninstallWithoutClaude(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir := installed(t)
	r, err := Uninstall(t.Context(), dir)
	require.NoError(t, err)
	assert.NoDirExists(t, dir)
	assert.Contains(t, r.String(), "\n  claude plugin marketplace remove daybook")
}

func TestUninstallKeepsTheFilesOfAPluginThatStaysRegistered(t *testing.T) {
	fakeClaude(t, marketplaces+`*) echo settings are read-only >&2; exit 1;;`)
	dir := installed(t)
	before := tree(t, dir)
	_, err := Uninstall(t.Context(), dir)
	require.ErrorContains(t, err, "settings are read-only")
	assert.Equal(t, before, tree(t, dir))
}

func TestUninstallSparesOtherFiles(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for dir, name := range map[string]string{installed(t): "hooks/notes.txt", t.TempDir(): "hooks/hooks.json"} {
		put(t, filepath.Join(dir, name), "theirs")
		_, err := Uninstall(t.Context(), dir)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{name: "theirs"}, tree(t, dir))
	}
}
