package gitcat

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"daybook/internal/project"
)

// A Repo asks git about refs, trees and the index. It uses the commands that git provides for scripts, whose output
// no setting changes.
type Repo struct {
	Dir string // the top of a worktree, or a bare repository
}

// run returns what a git command prints.
func (r Repo) run(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := project.GitCommand(ctx, r.Dir, args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, cause)
	}
	return string(out), err
}

// records splits output whose records each end in a zero byte.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// A Ref is a branch, local or remote.
type Ref struct {
	Name     string // in full, such as refs/heads/main
	Commit   string
	Target   string // the ref that it stands for, if it is symbolic
	Upstream string
}

// Refs returns the refs that match any of the patterns, sorted by name.
func (r Repo) Refs(ctx context.Context, patterns ...string) (refs []Ref, err error) {
	args := []string{"for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)", "--"}
	out, err := r.run(ctx, "", append(args, patterns...)...)
	for line := range strings.Lines(out) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(f) == 4 {
			refs = append(refs, Ref{f[0], f[1], f[2], f[3]})
		}
	}
	return refs, err
}

// HasCommit reports whether the repository still has a commit.
func (r Repo) HasCommit(ctx context.Context, commit string) bool {
	if !objectID.MatchString(commit) {
		return false
	}
	_, err := r.run(ctx, "", "cat-file", "-e", commit)
	return err == nil
}

// MergeBase returns the newest ancestor of commit that any of the others has too, or "" if there is none.
func (r Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	if slices.Contains(others, commit) {
		return commit, nil
	}
	if commit == "" || len(others) == 0 {
		return "", nil
	}
	out, err := r.run(ctx, "", append([]string{"merge-base", commit}, others...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Entries returns the names in a folder of a commit.
func (r Repo) Entries(ctx context.Context, commit, folder string) ([]string, error) {
	out, err := r.run(ctx, "", "ls-tree", "-z", "--name-only", commit, "--", folder+"/")
	names := records(out)
	for i, path := range names {
		names[i] = strings.TrimPrefix(path, folder+"/")
	}
	return names, err
}

// Blobs maps the paths of regular files to the ids of their content.
type Blobs map[string]string

// isRegular reports whether a mode is that of a file, and not of a symlink or a submodule.
func isRegular(mode string) bool { return strings.HasPrefix(mode, "100") }

// Files returns the files below a folder of a commit.
func (r Repo) Files(ctx context.Context, commit, folder string) (Blobs, error) {
	out, err := r.run(ctx, "", "ls-tree", "-z", "-r", commit, "--", folder)
	files := Blobs{}
	for _, record := range records(out) {
		head, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(head); len(f) == 3 && isRegular(f[0]) {
			files[path] = f[2]
		}
	}
	return files, err
}

// An Index is what git's index holds below a folder.
type Index struct {
	Staged   Blobs
	Unmerged map[string]bool
	Resolved map[string]bool // these were unmerged, and git forgets so at the next checkout or merge
}

// Index reads the index. It looks at no file of the worktree, so no filter runs.
func (r Repo) Index(ctx context.Context, folder string) (Index, error) {
	out, err := r.run(ctx, "", "ls-files", "-z", "-t", "--stage", "--resolve-undo", "--", folder)
	x := Index{Blobs{}, map[string]bool{}, map[string]bool{}}
	for _, record := range records(out) {
		head, path, _ := strings.Cut(record, "\t")
		switch f := strings.Fields(head); { // a tag, the mode, the id and the stage
		case len(f) != 4:
		case f[0] == "U":
			x.Resolved[path] = true
		case f[3] != "0":
			x.Unmerged[path] = true
		case isRegular(f[1]):
			x.Staged[path] = f[2]
		}
	}
	return x, err
}

// Unignored returns the files of the worktree that git tracks, or would not ignore.
func (r Repo) Unignored(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return records(out), err
}
