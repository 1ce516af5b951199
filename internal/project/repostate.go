package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// operationFiles are what git keeps in a worktree's directory while a merge, a rebase, a cherry-pick or a revert
// waits for a person.
var operationFiles = []string{"MERGE_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD"}

// InGit reports whether the project is a git repository.
func (p Project) InGit() bool { return p.git.exists() }

// Bare reports whether Worktree is a bare repository's own folder, where nothing is checked out.
func (p Project) Bare() bool { return p.git.dir == p.Worktree }

// Shallow reports whether the repository's history has been cut off.
func (p Project) Shallow() bool { return firstLine(filepath.Join(p.git.common, "shallow")) != "" }

// Merging reports whether a merge, a rebase, a cherry-pick or a revert is under way in the worktree.
func (p Project) Merging() bool {
	return p.git.exists() && slices.ContainsFunc(operationFiles, func(name string) bool {
		_, err := os.Lstat(filepath.Join(p.git.dir, name))
		return err == nil
	})
}

// RefsDigest returns a number that changes whenever one of the given refs does. It does not run git.
func (p Project) RefsDigest(refs []string) uint64 {
	var packed string // It can be large, and git replaces it whole.
	if info, err := os.Stat(filepath.Join(p.git.common, "packed-refs")); err == nil {
		packed = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	files := []string{filepath.Join(p.git.common, "reftable", "tables.list")}
	for _, ref := range refs {
		files = append(files, filepath.Join(p.git.common, ref))
	}
	return digest([]string{packed}, files)
}
