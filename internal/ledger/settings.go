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
func (g *gitState) settingsMayDiffer(c *gitlog.Cursor) bool {
	at := c.Checkouts[0].Position
	switch {
	case c.Tip == "" || at.Commit == "":
		return false
	case at.Merging:
		return true
	case at.Branch == c.Branch, at.Commit == c.Tip, g.SameSettings == (standing{at, c.Tip}):
		return false
	}
	return slices.Contains(slices.Concat(c.Checkouts[0].Entries, c.Entries), config.ProjectFile)
}

// committedSettings returns the settings that git has given the main worktree, and those of the default branch.
func (l *Ledger) committedSettings(ctx context.Context, c *gitlog.Cursor) (given, landed *config.Config, err error) {
	g, at := &l.git, c.Checkouts[0].Position
	now := standing{at, c.Tip}
	if g.committed.standing != now || at.Merging {
		git := gitcat.Reader{Dir: at.Top, MaxSize: maxBlob}
		read := committedSettings{standing: now, landed: git.Read(ctx, now.Tip, settingsPath)}
		if at.Merging { // The index holds the other side's changes.
			read.given = git.Staged(ctx, settingsPath)
		} else {
			read.given = git.Read(ctx, c.BeforeOwn(ctx, l.project, at, settingsPath), settingsPath)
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
	here := l.git.settingsOf(l.project.Root).Load()
	if !l.project.InGit() || l.git.absent() || l.git.err != nil && !l.git.Cursor.TracksAny() {
		return here
	}
	unknown := *here
	unknown.Unreadable = true
	c, err := l.git.Cursor.Peek(ctx, l.project, gitlog.Positions(l.project))
	if err != nil {
		return &unknown
	}
	if !l.git.settingsMayDiffer(c) {
		return here
	}
	given, landed, err := l.committedSettings(ctx, c)
	if err != nil {
		return &unknown
	}
	return here.Loosened(given, landed)
}

// shareInForce returns the main worktree's settings for sharing, without those that only a teammate's branch has.
// While the default branch has no memories, any branch may name another.
func (l *Ledger) shareInForce(ctx context.Context) config.Share {
	g := &l.git
	here, last := g.share(l.project.Root), g.Cursor.Share
	if here.Equal(last) {
		return here
	}
	c, err := g.Cursor.Peek(ctx, l.project, g.now)
	if err != nil {
		return last
	}
	if !gitlog.HasMemories(c.Entries) || !g.settingsMayDiffer(c) {
		return here
	}
	given, landed, err := l.committedSettings(ctx, c)
	if err != nil {
		return last
	}
	if here.Branch == given.Share.Branch {
		here.Branch = landed.Share.Branch
	}
	if slices.Equal(here.Categories, given.Share.Categories) {
		here.Categories = landed.Share.Categories
	}
	return here
}

// sharesOthers reports whether the main worktree's settings share other categories than those in force.
func (l *Ledger) sharesOthers() bool {
	here, inForce := l.git.share(l.project.Root), l.git.Cursor.Share
	return here.On() && inForce.On() && !slices.Equal(here.Categories, inForce.Categories)
}
