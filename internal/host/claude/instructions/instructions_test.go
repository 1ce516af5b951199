package instructions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/project"
)

// loaded writes files below a home directory, and returns what a session in its folder "shop" gets, by path.
// A text that begins with "->" makes a symlink.
func loaded(t *testing.T, files map[string]string, login ...string) (paths []string, texts map[string]string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	for name, text := range files {
		path := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, link := strings.CutPrefix(text, "->"); link {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	top := filepath.Join(home, "shop")
	texts = map[string]string{}
	for _, file := range Of(project.Project{Root: top, Worktree: top, Launch: top}, host.Login(login)).Loaded() {
		if name, ours := strings.CutPrefix(file.Path, home+"/"); ours {
			paths, texts[name] = append(paths, name), file.Text
		}
	}
	return paths, texts
}

// Claude Code 2.1.358 loads the same files.
func TestLoadedFollowsTheClient(t *testing.T) {
	paths, texts := loaded(t, map[string]string{
		"shop/CLAUDE.md": "See @a.md, `@code.md` and @with\\ space.md#top\n@r.mdc @~/secret\n<!-- for people -->",
		"shop/a.md":      "@b.md", "shop/b.md": "@c.md @a.md", "shop/c.md": "@d.md", "shop/d.md": "@e.md", "shop/e.md": "too deep",
		"shop/code.md": "x", "shop/with space.md": "x", "shop/r.mdc": "x", "secret": "x", "shop/AGENTS.md": "x", "shop/sub/CLAUDE.md": "x",
		"shop/.claude/rules/go/style.md": "x", "shop/.claude/rules/link.md": "->../../../secret", ".claude/CLAUDE.md": "@~/mine.md", "mine.md": "x",
	})
	assert.Equal(t, []string{
		"shop/CLAUDE.md", "shop/a.md", "shop/b.md", "shop/c.md", "shop/d.md", "shop/with space.md",
		"shop/.claude/rules/go/style.md", ".claude/CLAUDE.md", "mine.md",
	}, paths)
	assert.NotContains(t, texts["shop/CLAUDE.md"], "for people")
}

func TestAgentsFileStandsInForAMissingClaudeFile(t *testing.T) {
	paths, _ := loaded(t, map[string]string{"shop/AGENTS.md": "x", ".claude/CLAUDE.md": "x"})
	assert.Equal(t, []string{"shop/AGENTS.md", ".claude/CLAUDE.md"}, paths)
}

func TestSettingsDecideWhatIsLoaded(t *testing.T) {
	files := map[string]string{
		".claude/settings.json":      `{"autoMemoryDirectory": "~/notes", "claudeMdExcludes": ["**/shop/CLAUDE.md"]}`,
		"shop/.claude/settings.json": `{"autoMemoryDirectory": "~/other"}`,
		"shop/CLAUDE.md":             "x", "other/MEMORY.md": "x", "notes/MEMORY.md": strings.Repeat("early\n", indexLines) + "late\n",
	}
	_, texts := loaded(t, files)
	assert.Equal(t, map[string]string{"notes/MEMORY.md": strings.Repeat("early\n", indexLines)}, texts)

	paths, _ := loaded(t, files, "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	assert.Empty(t, paths)
	files["shop/.claude/settings.local.json"] = `{"autoMemoryEnabled": false}`
	paths, _ = loaded(t, files)
	assert.Empty(t, paths)
}
