package project

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
)

// rootFile, in the journal directory, names the main worktree for layouts where git does not.
const rootFile = "root"

// repository is a worktree's git directory and the one that it shares with other worktrees.
type repository struct{ dir, common string }

func (r repository) exists() bool       { return r.dir != "" }
func (r repository) journalDir() string { return filepath.Join(r.common, "daybook") }

// repositoryAt returns the repository whose worktree has its top at dir, if there is one.
func repositoryAt(dir string) repository {
	gitDir := filepath.Join(dir, ".git")
	if target, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
		gitDir = join(dir, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return repository{}
	}
	gitDir = join(gitDir, "")
	return repository{dir: gitDir, common: join(gitDir, firstLine(filepath.Join(gitDir, "commondir")))}
}

func isWorktree(dir string) bool { return repositoryAt(dir).exists() }

func isBare(dir string) bool {
	return firstLine(filepath.Join(dir, "HEAD")) != "" &&
		isDir(filepath.Join(dir, "objects")) && isDir(filepath.Join(dir, "refs"))
}

// mainWorktree returns the main worktree of the repository that is checked out at top.
// A bare repository has none, and stands in for it.
func (r repository) mainWorktree(top string) string {
	if r.dir == r.common {
		return top
	}
	for _, candidate := range []string{filepath.Dir(r.common), firstLine(filepath.Join(r.journalDir(), rootFile))} {
		if candidate != "" && repositoryAt(candidate).dir == r.common {
			return candidate
		}
	}
	return r.common
}

// absolute returns a path that git stored relative to base.
func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// join is absolute, with symlinks resolved.
func join(base, path string) string {
	path = absolute(base, path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func firstLine(path string) string { return findLine(path, "") }

// findLine returns the first line of a regular file that ends in suffix, or "".
func findLine(path, suffix string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), suffix) {
			return lines.Text()
		}
	}
	return ""
}
