package project

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkGit compares what a save pays for its author and origin with the cost of starting git.
func BenchmarkGit(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	b.Setenv("XDG_DATA_HOME", b.TempDir())
	dir := b.TempDir()
	require.NoError(b, exec.Command("git", "init", "-q", dir).Run())
	p, err := Find(dir)
	require.NoError(b, err)
	require.NoError(b, p.Register())
	for name, work := range map[string]func(){
		"find":           func() { p.Current() },
		"head":           func() { p.Head() },
		"settings/kept":  func() { p.settings() },
		"settings/asked": func() { _, _, _ = p.askSettings() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
