package project

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGitCommandReadsOnlyTheRepositoryThatItIsGiven(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q -b main shop")
	git("init -q -b stored --bare bare")
	git("init -q -b other other")
	write(t, "shop/inner/file", "")
	t.Setenv("GIT_DIR", filepath.Join(home, "other/.git"))
	for dir, want := range map[string]string{"shop": "main\n", "bare": "stored\n"} {
		out, err := GitCommand(t.Context(), filepath.Join(home, dir), "symbolic-ref", "--short", "HEAD").Output()
		require.NoError(t, err)
		assert.Equal(t, want, string(out))
	}
	assert.Error(t, GitCommand(t.Context(), filepath.Join(home, "shop/inner"), "symbolic-ref", "HEAD").Run())
}
