package importers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/project"
)

func TestFindOutsideGit(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_MEM_DATA_DIR", home)
	const record = "# Queue\r\n## Context\r\nLabels print late.\r\n## Decision\r\nUse a queue.\r\n"
	for name, text := range map[string]string{
		"shop/notes/queue.md": record, "shop/node_modules/a/adr/0001-queue.md": record, "shop/memory-bank/ram.md": "Not Cline's.",
		"shop/web/.clinerules": "Use tabs.", "shop/ai.md": "Sign commits.", "notes/fridays.md": "No merges.", "secret": "Not the project's.",
		"shop/.claude/memory/index.md": "# Where we are\n\nThe export is half done.",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	top := filepath.Join(home, "shop")
	require.NoError(t, os.Symlink("ai.md", filepath.Join(top, ".cursorrules")))
	require.NoError(t, os.Symlink("../secret", filepath.Join(top, ".windsurfrules")))
	db, err := sqlite3.Open(filepath.Join(home, "claude-mem.db"))
	require.NoError(t, err)
	require.NoError(t, db.Exec(`CREATE TABLE observations (project, type, title, narrative);
		INSERT INTO observations VALUES ('shop', 'decision', 'Ours', 'Text'), ('blog', 'decision', 'Theirs', 'Text')`))
	require.NoError(t, db.Close())

	sources, leftOut, err := Find(t.Context(), project.Project{Root: top, Worktree: top, Launch: top}, filepath.Join(home, "notes"), nil)
	require.NoError(t, err)
	require.Len(t, leftOut, 1)
	assert.Equal(t, ".claude/memory/index.md", leftOut[0].What)
	var found []string
	for _, s := range sources {
		for _, item := range s.items {
			if item.Skipped == nil {
				found = append(found, s.kind+" "+item.Record.Title)
			} else {
				found = append(found, "skipped "+item.Name)
			}
		}
	}
	assert.Equal(t, []string{
		"cursor-rules Sign commits", "skipped .windsurfrules", "cline-rules Use tabs", "adr Queue", "auto-memory No merges", "claude-mem Ours",
	}, found)
}
