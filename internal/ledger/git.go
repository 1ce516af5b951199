package ledger

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/journal"
)

// gitFile, in the journal directory, holds a gitNotes. If it is lost, the next look reads git's whole history.
const gitFile = "git.cursor"

// gitNotes are what the ledger keeps of its last look at git. They hold no text of a memory.
type gitNotes struct {
	Head   journal.Head          `json:"head"` // they are void for a journal that has not passed through it
	Cursor gitlog.Cursor         `json:"cursor"`
	Files  map[string]*fileNotes `json:"files"` // by the top of their worktree

	// SameSettings is where the main worktree's committed settings were last found to be the default branch's.
	SameSettings standing `json:"same_settings"`
}

// fileNotes remember the files of a worktree that differ from their memories and are no edits, so that git is asked
// about each only once. Both maps go from a file's place to its content, as hashes.
type fileNotes struct {
	// Passed are those that git checked out, or that show an earlier revision. It is emptied when HEAD moves.
	Passed map[events.Key]events.Key `json:"passed"`
	// Mixed are those that hold a change of the user's, which the journal has, in a version that it does not follow.
	Mixed map[events.Key]events.Key `json:"mixed"`
}

// gitState is what the ledger knows of the repository. Ledger.writing guards it.
type gitState struct {
	gitNotes
	unsaved   bool
	now       []gitlog.Position // as of the last look, even if git failed
	err       error             // why the last look failed
	settings  map[string]*config.Files
	committed committedSettings
}

func (l *Ledger) resumeGit(ctx context.Context) {
	l.git = gitState{settings: map[string]*config.Files{}, now: gitlog.Positions(l.project)}
	if notes := durable.ReadCache[gitNotes](filepath.Join(l.project.JournalDir, gitFile)); l.journal.Holds(ctx, notes.Head) {
		l.git.gitNotes = notes
	}
	_, l.git.err = exec.LookPath("git")
	if l.git.Files == nil {
		l.git.Files = map[string]*fileNotes{}
	}
}

func (l *Ledger) saveGitNotes() {
	if l.git.unsaved && l.project.InGit() && !l.views.closed {
		l.git.Head, l.git.unsaved = l.journal.Head(), false
		durable.WriteCache(filepath.Join(l.project.JournalDir, gitFile), l.git.gitNotes)
	}
}

// notesOf returns the notes on the files of the worktree at top.
func (g *gitState) notesOf(top string) *fileNotes {
	if g.Files[top] == nil {
		g.Files[top] = &fileNotes{map[events.Key]events.Key{}, map[events.Key]events.Key{}}
	}
	return g.Files[top]
}

// share returns the settings for sharing that the worktree at top has.
func (g *gitState) share(top string) config.Share {
	return g.settingsOf(top).Load().Share
}

// absent reports whether there is no git to ask, so that every changed file has to count as an edit.
func (g *gitState) absent() bool { return errors.Is(g.err, exec.ErrNotFound) }

// hasRule reports whether there is a default branch, by which others' commits can be judged.
func (g *gitState) hasRule() bool { return g.Cursor.Branch != "" && !g.absent() }

// atTip reports whether a worktree is on the default branch, and not behind what has been adopted from it.
func (g *gitState) atTip(at gitlog.Position) bool {
	return at.Branch == g.Cursor.Branch && at.Commit == g.Cursor.Tip
}

// followGit adopts what has been committed since the last look. It runs git only if a ref or a worktree has moved.
// A failure of git is no failure of the caller's work: the user is told, and the next look tries again.
func (l *Ledger) followGit(ctx context.Context) error {
	if !l.project.InGit() || l.journal.ReadOnly() != nil {
		return nil //nolint:nilerr // being read-only is a state, which the service reports
	}
	g := &l.git
	g.now = gitlog.Positions(l.project)
	share := l.shareInForce(ctx)
	if g.err == nil && g.Cursor.Current(l.project, g.now, share) {
		return nil
	}
	next, changes, err := g.Cursor.Advance(ctx, l.project, g.now, share)
	g.err = err
	if err != nil {
		l.reportGit()
		return ctx.Err()
	}
	whole, err := l.adoptChanges(ctx, next, changes)
	if err != nil {
		return err
	}
	if !whole {
		next.Adopted = g.Cursor.Adopted
	}
	for top, notes := range g.Files {
		if next.Checkout(top).Top == "" {
			delete(g.Files, top)
			delete(l.linked, top)
		} else if next.Checkout(top).Position != g.Cursor.Checkout(top).Position {
			clear(notes.Passed)
		}
	}
	hasIndex := func(c *gitlog.Cursor) bool { return slices.Contains(c.Checkout(l.project.Root).Entries, l.indexName()) }
	l.views.indexDue = l.views.indexDue || hasIndex(&g.Cursor) && !hasIndex(next) && next.Share.On() // It is no longer git's to keep.
	g.Cursor, g.unsaved = *next, true
	l.saveGitNotes()
	l.reportGit()
	l.flush(ctx, false)
	return nil
}

// reportGit tells the user when committed memories cannot count as they should.
func (l *Ledger) reportGit() { l.notices.RaiseOnly(gitFaults, l.git.warnings()) }

func (g *gitState) warnings() []string {
	c := &g.Cursor
	switch {
	case !c.TracksAny():
	case g.err != nil:
		return []string{fmt.Sprintf("The memories in %s are committed, but git cannot say what has changed: %s", project.MemoryDir, oneLine(g.err))}
	case c.Branch == "":
		return []string{`The memories are committed, but there is no default branch, so whatever is checked out counts. ` +
			`Name one with "daybook config set share.branch NAME".`}
	case c.Adopted != c.Tip:
		return []string{fmt.Sprintf("This partial clone lacks some memory files of %s. They count once you have checked it out.", c.Branch)}
	}
	return nil
}

// carries reports whether the worktree at top is where the files of a category belong when they are changed there.
// In a store that is not set up for sharing, all files belong in the main worktree.
func (l *Ledger) carries(top string, category events.Category) bool {
	return top == l.project.Root || l.git.Cursor.Share.Tracks(category) || l.git.share(top).Tracks(category)
}

// homeOf returns the worktree in which a change from the given origin is to be written: the one that has its branch
// checked out, or else the main one.
func (l *Ledger) homeOf(origin events.Origin, category events.Category) gitlog.Position {
	i := slices.IndexFunc(l.git.now, func(at gitlog.Position) bool { return isAt(origin, at) && l.carries(at.Top, category) })
	return l.git.now[max(i, 0)]
}

// isAt reports whether a change was made on the branch that is checked out or, without one, at the same commit.
func isAt(origin events.Origin, at gitlog.Position) bool {
	return origin.Branch == at.Branch && (at.Branch != "" || origin.Commit == at.Commit)
}
