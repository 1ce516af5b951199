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

// Checkouts returns the project as each of its worktrees sees it. The first is Root's, which is also the only one
// outside git.
func (p Project) Checkouts() []Project {
	at := func(top string, git repository) Project {
		checkout := p
		checkout.Worktree, checkout.Launch, checkout.git = top, top, git
		return checkout
	}
	all := []Project{at(p.Root, repository{p.git.common, p.git.common})}
	for _, top := range p.LinkedWorktrees() {
		if git := repositoryAt(top); git.common == p.git.common {
			all = append(all, at(top, git))
		}
	}
	return all
}
