// Package gitlog works out from git which commits count, and what they did to the memory folder since the last look.
// It deals in paths and the ids of their content, and knows neither records nor the journal.
//
// Two kinds of commit count. One is a commit of the default branch that this clone has taken in: into its own branch
// of that name, or into any branch that is checked out. A fetch alone takes nothing in. The other is a commit that the
// user has made in this clone, on any branch.
package gitlog

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// A Cursor is how the repository stood at the last look. It holds no text of a memory. Its zero value has seen nothing.
type Cursor struct {
	Share  config.Share `json:"share"`
	Branch string       `json:"branch"` // the default branch; empty if there is none
	Refs   []string     `json:"refs"`   // that decide which branch that is, and where it stands
	Digest uint64       `json:"digest"` // of those refs

	Tip     string   `json:"tip"`     // the newest commit of the default branch that has been taken in
	Entries []string `json:"entries"` // of the memory folder at Tip
	// Adopted is Tip, unless a partial clone lacks some of its files. The next changes are counted from it.
	Adopted string `json:"adopted"`
	// Published is the newest commit of Tip's history that the remote has had.
	Published string `json:"published"`
	// Removed has the last content of each file that the default branch has removed, by a hash of its path.
	Removed map[events.Key]string `json:"removed"`

	Checkouts []Checkout `json:"checkouts"` // the main worktree first
}

// A Checkout is how one worktree stood.
type Checkout struct {
	Position
	Entries []string `json:"entries"` // of the memory folder at Commit
	Made    string   `json:"made"`    // the latest move in its reflog that made a commit
}

// A Position is what a worktree has checked out. It can be read without running git.
type Position struct {
	Top     string `json:"top"`
	Branch  string `json:"branch"`
	Commit  string `json:"commit"`
	Merging bool   `json:"merging"`
	Bare    bool   `json:"bare"` // nothing is checked out there
}

// Positions returns where the worktrees are now, the main one first.
func Positions(p project.Project) (all []Position) {
	for _, checkout := range p.Checkouts() {
		at := Position{Top: checkout.Worktree, Merging: checkout.Merging(), Bare: checkout.Bare()}
		if !at.Bare {
			at.Branch, at.Commit = checkout.Head()
		}
		all = append(all, at)
	}
	return all
}

// Checkout returns how the worktree at top stood, or the zero value if it has not been seen.
func (c *Cursor) Checkout(top string) Checkout {
	if i := slices.IndexFunc(c.Checkouts, func(seen Checkout) bool { return seen.Top == top }); i >= 0 {
		return c.Checkouts[i]
	}
	return Checkout{}
}

// Current reports whether nothing has moved since c was made. It does not run git.
func (c *Cursor) Current(p project.Project, now []Position, share config.Share) bool {
	share = c.settings(now[0], share)
	return slices.EqualFunc(c.Checkouts, now, func(seen Checkout, at Position) bool { return seen.Position == at }) &&
		c.Share.Equal(share) && c.Digest == p.RefsDigest(c.Refs)
}

// settings returns the settings that hold, given those in the main worktree. They are committed too, and a checkout
// from before they were does not take them back.
func (c *Cursor) settings(main Position, share config.Share) config.Share {
	if main.Branch == c.Branch || c.Branch == "" {
		return share
	}
	if share.Branch == "" {
		share.Branch = c.Share.Branch
	}
	if !share.On() {
		share.Categories = c.Share.Categories
	}
	return share
}

// Tracks reports whether git carries the files of a category: by the settings, on the default branch, or in the
// worktree at top.
func (c *Cursor) Tracks(top string, category events.Category) bool {
	folder := category.Folder()
	return c.Share.Tracks(category) || slices.Contains(c.Entries, folder) || slices.Contains(c.Checkout(top).Entries, folder)
}

// TracksAny reports whether git carries the files of any category, in any worktree.
func (c *Cursor) TracksAny() bool {
	return c.Share.On() || HasMemories(c.Entries) || slices.ContainsFunc(c.Checkouts, func(seen Checkout) bool { return HasMemories(seen.Entries) })
}

// HasMemories reports whether the entries of a memory folder include a category's folder.
func HasMemories(entries []string) bool {
	return slices.ContainsFunc(events.Categories(), func(category events.Category) bool { return slices.Contains(entries, category.Folder()) })
}

// Advance returns the cursor for now, and the changes that lead there: those of the default branch first.
func (c *Cursor) Advance(ctx context.Context, p project.Project, now []Position, share config.Share) (*Cursor, []Change, error) {
	l := look{repo: gitcat.Repo{Dir: p.Root}, project: p, last: c, next: &Cursor{Share: c.settings(now[0], share), Removed: c.Removed}}
	if err := l.locate(ctx, now); err != nil {
		return nil, nil, err
	}
	if l.next.Branch == "" || !l.next.TracksAny() && !c.TracksAny() {
		return l.next, nil, nil
	}
	changes, err := l.landed(ctx)
	if err != nil {
		return nil, nil, err
	}
	own, err := l.own(ctx, changes)
	return l.next, append(changes, own...), err
}

// Peek returns a cursor that says where the default branch stands now, under c's settings. It is not one to go on from.
func (c *Cursor) Peek(ctx context.Context, p project.Project, now []Position) (*Cursor, error) {
	if c.Current(p, now, c.Share) {
		return c, nil
	}
	l := look{repo: gitcat.Repo{Dir: p.Root}, project: p, last: c, next: &Cursor{Share: c.Share}}
	return l.next, l.locate(ctx, now)
}

// A look is the work of one Advance.
type look struct {
	repo          gitcat.Repo
	project       project.Project
	last, next    *Cursor
	local, remote string // the commits at which the default branch stands here and at the remote; either may be empty
}

// locate finds the default branch and its tip, and what the memory folder holds.
func (l *look) locate(ctx context.Context, now []Position) error {
	if err := l.findBranch(ctx); err != nil {
		return err
	}
	if err := l.findTip(ctx, now); err != nil {
		return err
	}
	return l.listEntries(ctx, now)
}

// listEntries notes what the memory folder holds at the tip and in each worktree.
func (l *look) listEntries(ctx context.Context, now []Position) (err error) {
	known := map[string][]string{"": nil, l.last.Tip: l.last.Entries}
	for _, seen := range l.last.Checkouts {
		known[seen.Commit] = seen.Entries
	}
	entries := func(commit string) []string {
		if _, ok := known[commit]; !ok && err == nil {
			known[commit], err = l.repo.Entries(ctx, commit, project.MemoryDir)
		}
		return known[commit]
	}
	l.next.Entries = entries(l.next.Tip)
	for _, at := range now {
		l.next.Checkouts = append(l.next.Checkouts, Checkout{at, entries(at.Commit), l.last.Checkout(at.Top).Made})
	}
	return err
}
