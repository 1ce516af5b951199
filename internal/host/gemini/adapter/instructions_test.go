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

func TestInstructions(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{
		".gemini/settings.json": `{"context": {"fileName": ["AGENTS.md"]}}`,
		".gemini/GEMINI.md":     "user", "GEMINI.md": "above", "shop/AGENTS.md": "top", "shop/CLAUDE.md": "foreign",
		"shop/db/GEMINI.md": "launch", "shop/web/GEMINI.md": "beside",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	p := project.Project{Worktree: filepath.Join(home, "shop"), Launch: filepath.Join(home, "shop/db")}

	var texts []string
	for _, file := range (Gemini{}).Instructions(p, host.Login{"GEMINI_CLI_HOME=" + home}) {
		texts = append(texts, file.Text)
	}

	assert.Equal(t, []string{"user", "launch", "top"}, texts)
}
