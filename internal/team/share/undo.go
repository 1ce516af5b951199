package share

import (
	"context"
	"errors"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// Undo takes a set-up back. If the last commit has memories but no set-up, they stay committed as they were.
// Any other store becomes private. It is safe to repeat.
func Undo(ctx context.Context, p project.Project) (Result, error) {
	s, err := open(p)
	if err != nil {
		return Result{}, err
	}
	defer s.dir.Close()
	staysCommitted := memdir.CommittedUnshared(ctx, p, "HEAD")
	result := newResult(func(events.Category) bool { return staysCommitted })
	removed := []string{categoriesKey, branchKey}
	if staysCommitted {
		removed = removed[:1] // Such a store has a default branch too.
	}
	if s.settings.On() {
		if err := s.config.Unset(removed...); err != nil {
			return result, err
		}
		result.Changed = []events.Setting{{Key: categoriesKey, Value: "[]"}}
	}
	if err := errors.Join(s.dir.Unshare(), s.removeDriver(ctx)); err != nil {
		return result, err
	}
	if staysCommitted {
		err = s.trackAgain(ctx)
	} else {
		result.Untracked, err = s.makePrivate(ctx)
	}
	if err != nil {
		return result, err
	}
	if _, err := s.untrack(ctx, slices.DeleteFunc(slices.Clone(setUpFiles), s.isCommittable)); err != nil {
		return result, err
	}
	if err := memdir.Exclude(p, nil); err != nil {
		return result, err
	}
	return result, s.findChanges(ctx, &result, setUpFiles)
}

// trackAgain takes back the removals that SetUp has staged.
func (s store) trackAgain(ctx context.Context) error {
	removed, err := s.list(ctx, "diff-index", "--cached", "--name-only", "--diff-filter=D", "-z", "HEAD")
	if removed = s.private(removed, s.settings.Categories); err != nil || len(removed) == 0 {
		return err
	}
	_, err = s.project.Git(ctx, strings.Join(fromTop(removed), "\x00"), "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
	return err
}

// makePrivate hides daybook's files from git, unless the .gitignore is a person's, and returns those that git tracked.
func (s store) makePrivate(ctx context.Context) ([]string, error) {
	index, err := s.dir.FindIndex()
	if err == nil && memdir.IgnoreKeeper(s.dir.Root) != memdir.Person {
		isIndex := func(name string) bool { return !strings.Contains(name, "/") }
		err = s.dir.IgnoreViews(index, slices.DeleteFunc(s.theirs(events.Categories()), isIndex))
	}
	if err != nil {
		return nil, err
	}
	tracked, err := s.list(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	return s.untrack(ctx, s.private(tracked, nil))
}
