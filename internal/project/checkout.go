package project

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// FindCheckout is Find for work on the files alone. It needs no home directory, and the result has no journal:
// its Root is the worktree around dir.
func FindCheckout(dir string) (Project, error) {
	launch, err := resolve(dir)
	if err != nil {
		return Project{}, fmt.Errorf("find the project: %w", err)
	}
	p := Project{Launch: launch, home: join(userHome(), "")}
	top, ok := p.climb(isWorktree)
	if !ok {
		top, _ = p.climb(HasStore)
	}
	p.Worktree = cmp.Or(top, launch)
	p.Root, p.git = p.Worktree, repositoryAt(p.Worktree)
	return p, nil
}

// HasCheckout reports whether Worktree is a git worktree.
func (p Project) HasCheckout() bool { return isWorktree(p.Worktree) }

// ExcludeFile returns the path of the ignore rules that hold in this clone alone, on every branch. It is "" outside git.
func (p Project) ExcludeFile() string {
	if !p.git.exists() {
		return ""
	}
	return join(p.git.common, filepath.Join("info", "exclude"))
}

// Git returns what a git command prints at the top of the worktree. Status 1, by which git answers that there is
// none, is no error.
func (p Project) Git(ctx context.Context, stdin string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := GitCommand(ctx, p.Worktree, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if isFailure(err) {
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(reason, err.Error()))
	}
	return string(out), nil
}

// GitList is Git for a command that ends each item with a NUL.
func (p Project) GitList(ctx context.Context, args ...string) ([]string, error) {
	out, err := p.Git(ctx, "", args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
