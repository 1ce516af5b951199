// Package share sets a project up to keep its memories in git, takes that back, and checks what is committed.
//
// It works on the files and on git alone, with no journal. It never commits, and deletes no memory's file. The only
// change that it stages is that git stops tracking a private file.
package share

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// The settings that SetUp writes.
const (
	categoriesKey = "share.categories"
	branchKey     = "share.branch"
)

var errNoGit = errors.New(`memories are shared through git, and this is no git worktree; run "git init" first`)

// A Choice is how a set-up differs from the one in force, or else from the usual one.
type Choice struct {
	Also, Except []events.Category
	Branch       string // the default branch
}

// A Result is how the store stands after SetUp or Undo. Its paths are from the top of the worktree.
type Result struct {
	Shared    []events.Category `json:"shared"`
	Private   []events.Category `json:"private"`
	Untracked []string          `json:"untracked"`           // the files that git has just stopped tracking
	Add       []string          `json:"add"`                 // what "git add" has to be given before the commit
	Commit    bool              `json:"commit"`              // there is something to commit
	HiddenBy  string            `json:"hidden_by,omitempty"` // a person's own rule that hides shared files from git

	Changed []events.Setting `json:"-"`
}

// SetUp makes git track the memories of the chosen categories and no other file of daybook's. It is safe to repeat.
func SetUp(ctx context.Context, p project.Project, choice Choice) (Result, error) {
	s, err := open(p)
	if err != nil {
		return Result{}, err
	}
	defer s.dir.Close()
	tracked, err := s.list(ctx, "ls-files", "-z")
	if err != nil {
		return Result{}, err
	}
	shared := s.settings.Categories
	if !s.settings.On() {
		shared = config.SharedByDefault()
	}
	result := newResult(func(c events.Category) bool {
		return (slices.Contains(shared, c) || slices.Contains(choice.Also, c)) && !slices.Contains(choice.Except, c)
	})
	if len(result.Shared) == 0 {
		return result, errors.New(`no category would be shared; "daybook share --undo" stops sharing`)
	}
	result.Changed, err = s.configure(result.Shared, choice.Branch)
	if err != nil {
		return result, err
	}

	rules := memdir.NewSharedRules(folders(result.Shared), s.theirs(result.Private))
	if err := errors.Join(s.dir.Share(rules), memdir.Exclude(p, rules)); err != nil {
		return result, err
	}
	result.Untracked, err = s.untrack(ctx, s.private(tracked, result.Shared))
	if err != nil {
		return result, err
	}
	if err := s.installDriver(ctx); err != nil {
		return result, fmt.Errorf("install the merge driver: %w", err)
	}
	result.HiddenBy, err = s.hiddenBy(ctx, result.Shared)
	if err != nil {
		return result, err
	}
	return result, s.findChanges(ctx, &result, slices.Concat(setUpFiles, folders(result.Shared)))
}

func newResult(shared func(events.Category) bool) Result {
	r := Result{Shared: []events.Category{}, Private: []events.Category{}, Untracked: []string{}, Add: []string{}}
	for _, category := range events.Categories() {
		if shared(category) {
			r.Shared = append(r.Shared, category)
		} else {
			r.Private = append(r.Private, category)
		}
	}
	return r
}

// configure writes the settings that differ, so that a repeated set-up leaves a committed file as it is.
func (s store) configure(shared []events.Category, branch string) (changed []events.Setting, err error) {
	set := func(key string, value []byte) error {
		setting, err := s.config.Set(config.ScopeProject, key, string(value))
		if err == nil {
			changed = append(changed, events.Setting{Key: key, Value: string(setting.Value)})
		}
		return err
	}
	if branch != "" && branch != s.settings.Branch {
		value, _ := json.Marshal(branch) // a string always encodes
		err = set(branchKey, value)
	}
	if err == nil && !slices.Equal(slices.Sorted(slices.Values(shared)), s.settings.Categories) {
		value, _ := json.Marshal(shared)
		err = set(categoriesKey, value)
	}
	return changed, err
}
