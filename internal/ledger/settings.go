package ledger

import (
	"bytes"
	"context"
	"slices"

	"daybook/internal/config"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// The project's settings are committed too. Those that can do lasting harm follow the same rule as the memories.

// settingsPath is the project's file, from the top of a worktree.
const settingsPath = project.MemoryDir + "/" + config.ProjectFile

// A standing is where the main worktree and the default branch are.
type standing struct {
	At  gitlog.Position `json:"at"`
	Tip string          `json:"tip"`
}

// committedSettings are two versions of the project's file. They are kept until the standing changes.
type committedSettings struct {
	standing
	given  []byte // what the worktree would have without the user's own changes
	landed []byte // what the default branch has
}

// settingsOf returns the configuration files of the worktree at top.
func (g *gitState) settingsOf(top string) *config.Files {
	if g.settings[top] == nil {
		g.settings[top] = config.For(top)
	}
	return g.settings[top]
}

// settingsMayDiffer reports whether git may have given the main worktree other settings than the default branch has.
// It does not run git.
func (g *gitState) settingsMayDiffer(at gitlog.Position) bool {
	c := &g.Cursor
	switch {
	case !g.hasRule() || c.Tip == "" || at.Commit == "":
		return false
	case at.Merging:
		return true
	case at.Branch == c.Branch, at.Commit == c.Tip, g.SameSettings == (standing{at, c.Tip}):
		return false
	}
	seen := c.Checkout(at.Top)
	return seen.Position != at || slices.Contains(slices.Concat(seen.Entries, c.Entries), config.ProjectFile)
}

// committedSettings returns the settings that git has given the main worktree, and those of the default branch.
func (l *Ledger) committedSettings(ctx context.Context, at gitlog.Position) (given, landed *config.Config, err error) {
	g := &l.git
	now := standing{at, g.Cursor.Tip}
	if g.committed.standing != now || at.Merging {
		git := gitcat.Reader{Dir: at.Top, MaxSize: maxBlob}
		read := committedSettings{standing: now, landed: git.Read(ctx, now.Tip, settingsPath)}
		if at.Merging { // The index holds the other side's changes.
			read.given = git.Staged(ctx, settingsPath)
		} else {
			read.given = git.Read(ctx, g.Cursor.BeforeOwn(ctx, l.project, at, settingsPath), settingsPath)
		}
		if err := git.Close(); err != nil {
			return nil, nil, err
		}
		g.committed = read
		if bytes.Equal(read.given, read.landed) && !at.Merging {
			g.SameSettings, g.unsaved = now, true
			l.saveGitNotes()
		}
	}
	files := g.settingsOf(at.Top)
	return files.LoadWith(g.committed.given), files.LoadWith(g.committed.landed), nil
}

// Limits returns the settings by which memories are retired and cleaned. A limit that has come with another branch is
// no tighter than the default branch's. It must not be called during a Write.
func (l *Ledger) Limits(ctx context.Context) *config.Config {
	l.writing.Lock()
	defer l.writing.Unlock()
	here, at := l.git.settingsOf(l.project.Root).Load(), gitlog.Positions(l.project)[0]
	if !l.git.settingsMayDiffer(at) {
		return here
	}
	given, landed, err := l.committedSettings(ctx, at)
	if err != nil {
		unknown := *here
		unknown.Unreadable = true
		return &unknown
	}
	return here.Loosened(given, landed)
}

// shareInForce returns the main worktree's settings for sharing, without those that only a teammate's branch has.
// While the default branch has no memories, any branch may name another.
func (l *Ledger) shareInForce(ctx context.Context) config.Share {
	g := &l.git
	here, last, at := g.share(l.project.Root), g.Cursor.Share, g.now[0]
	if here.Equal(last) || !gitlog.HasMemories(g.Cursor.Entries) || !g.settingsMayDiffer(at) {
		return here
	}
	given, landed, err := l.committedSettings(ctx, at)
	if err != nil {
		return last
	}
	if here.Branch == given.Share.Branch && here.Branch != landed.Share.Branch {
		here.Branch = last.Branch
	}
	if slices.Equal(here.Categories, given.Share.Categories) && !slices.Equal(here.Categories, landed.Share.Categories) {
		here.Categories = last.Categories
	}
	return here
}

// sharesOthers reports whether the main worktree's settings share other categories than those in force.
func (l *Ledger) sharesOthers() bool {
	here, inForce := l.git.share(l.project.Root), l.git.Cursor.Share
	return here.On() && inForce.On() && !slices.Equal(here.Categories, inForce.Categories)
}
