package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scratchHome enters an empty home directory, and returns it with a function that runs git there.
func scratchHome(t *testing.T) (home string, git func(args string) string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "GIT_AUTHOR_NAME", "GIT_CONFIG_GLOBAL"} {
		t.Setenv(name, "") // so that it is restored
		require.NoError(t, os.Unsetenv(name))
	}
	t.Chdir(home)
	return home, func(args string) string {
		cmd := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com -c protocol.file.allow=always "+args)...)
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return strings.TrimSpace(string(out))
	}
}

func TestFind(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q shop")
	git("-C shop commit -q --allow-empty -m start")
	git("-C shop worktree add -q ../linked")
	git("clone -q shop other/shop")
	git("-C shop submodule add -q ../other/shop vendor/lib")
	git("clone -q --bare shop bare.git")
	git("-C bare.git worktree add -q ../of-bare")
	require.NoError(t, os.Symlink("shop/vendor", "shortcut"))

	for launch, want := range map[string][2]string{
		"shop/vendor":     {"shop", "shop/.git/daybook"},
		"shortcut":        {"shop", "shop/.git/daybook"},
		"linked":          {"shop", "shop/.git/daybook"},
		"other/shop":      {"other/shop", "other/shop/.git/daybook"},
		"shop/vendor/lib": {"shop/vendor/lib", "shop/.git/modules/vendor/lib/daybook"},
		"bare.git":        {"bare.git", "bare.git/daybook"},
		"of-bare":         {"bare.git", "bare.git/daybook"},
	} {
		p, err := Find(launch)
		require.NoError(t, err)
		assert.Equal(t, [2]string{filepath.Join(home, want[0]), filepath.Join(home, want[1])}, [2]string{p.Root, p.JournalDir}, launch)
	}
}
