package adapter

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/project"
)

func TestInstructionsComeFromTheUserAndEachFolderDownToTheLaunch(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"home/AGENTS.md", "p/AGENTS.md", "p/a/AGENTS.md", "p/a/AGENTS.override.md", "p/a/b/AGENTS.md"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	for launch, want := range map[string][]string{
		"p":   {"home/AGENTS.md", "p/AGENTS.md"},
		"p/a": {"home/AGENTS.md", "p/AGENTS.md", "p/a/AGENTS.override.md"},
	} {
		p := project.Project{Worktree: filepath.Join(dir, "p"), Launch: filepath.Join(dir, launch)}
		var got []string
		for _, file := range (Codex{}).Instructions(p, host.Login{"CODEX_HOME=" + filepath.Join(dir, "home")}) {
			got = append(got, file.Text)
		}
		assert.Equal(t, want, got)
	}
}
