package project

import (
	"os"
	"path/filepath"
)

// LinkedWorktrees returns the top folders of the repository's linked worktrees, as git has recorded them.
func (p Project) LinkedWorktrees() (tops []string) {
	if !p.git.exists() {
		return nil
	}
	parent := filepath.Join(p.git.common, "worktrees")
	entries, _ := os.ReadDir(parent) // Most repositories have none.
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if gitFile := firstLine(filepath.Join(dir, "gitdir")); gitFile != "" {
			tops = append(tops, filepath.Dir(join(dir, gitFile)))
		}
	}
	return tops
}
