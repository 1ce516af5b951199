package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const branchPrefix = "refs/heads/"

// A head is what is checked out. There is no branch when it is detached, and no commit on a new branch.
type head struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Head returns the branch and commit that are checked out, as far as there are any.
func (p Project) Head() (branch, commit string) {
	if !p.git.exists() {
		return "", ""
	}
	h, ok := p.git.readHead()
	switch {
	case ok:
	case isDir(filepath.Join(p.git.common, "reftable")):
		h, _ = cached(p, "git-head", p.git.headSources(), func() (head, []string, error) {
			h, err := p.askHead()
			return h, nil, err
		})
	default:
		h, _ = p.askHead() // without git, an event has no origin
	}
	return h.Branch, h.Commit
}

// readHead reads the usual layout: HEAD holds a commit or names a branch, which is a file or is packed.
// It reports false for any other.
func (r repository) readHead() (head, bool) {
	path := filepath.Join(r.dir, "HEAD")
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return head{}, false
	}
	line := firstLine(path)
	ref, symbolic := strings.CutPrefix(line, "ref: ")
	if !symbolic {
		return head{Commit: line}, isCommit(line)
	}
	branch, ok := strings.CutPrefix(ref, branchPrefix)
	// A reftable repository keeps the stand-in ".invalid" here.
	if !ok || !filepath.IsLocal(branch) || branch == ".invalid" || strings.ContainsAny(branch, " \t") {
		return head{}, false
	}
	commit := firstLine(filepath.Join(r.common, ref))
	if commit == "" {
		commit, _, _ = strings.Cut(findLine(filepath.Join(r.common, "packed-refs"), " "+ref), " ")
	}
	return head{branch, commit}, commit == "" || isCommit(commit)
}

func isCommit(text string) bool {
	const sha1, sha256 = 40, 64
	return (len(text) == sha1 || len(text) == sha256) && strings.Trim(text, "0123456789abcdef") == ""
}

// headSources returns files of which one changes when another branch is checked out, or any reftable ref moves.
func (r repository) headSources() []string {
	const tables = "reftable/tables.list"
	return []string{filepath.Join(r.dir, "HEAD"), filepath.Join(r.dir, tables), filepath.Join(r.common, tables)}
}

func (p Project) askHead() (head, error) {
	ref, err := p.askGit("symbolic-ref", "--quiet", "HEAD")
	if isFailure(err) {
		return head{}, err
	}
	commit, err := p.askGit("rev-parse", "--quiet", "--verify", "HEAD")
	if isFailure(err) {
		return head{}, err
	}
	return head{strings.TrimPrefix(ref, branchPrefix), commit}, nil
}

// isFailure tells a real failure from status 1, by which git answers that there is none.
func isFailure(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return err != nil && (!exited || exit.ExitCode() != 1)
}
