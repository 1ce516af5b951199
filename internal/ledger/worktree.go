package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/ledger/threeway"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
	"daybook/projections/views"
)

// A worktree is a memory folder with what git holds for it, open for one piece of work. Git is asked on first use.
type worktree struct {
	*views.Tree
	gitlog.Position
	main     bool
	notes    *fileNotes
	verified verified

	git      gitcat.Reader
	staged   *gitcat.Index
	commits  map[string]gitcat.Blobs
	branches map[string]string // the commit of each
	err      error             // the first failure of git
}

// worktrees are the worktrees that one piece of work has opened.
type worktrees struct {
	ledger *Ledger
	open   map[string]*worktree
}

func (l *Ledger) openWorktrees() worktrees { return worktrees{l, map[string]*worktree{}} }

func (all worktrees) main() *worktree { return all.at(all.ledger.project.Root) }

// at returns the worktree with the given top, or the main one if there is no such worktree.
func (all worktrees) at(top string) *worktree {
	l := all.ledger
	i := max(0, slices.IndexFunc(l.git.now, func(at gitlog.Position) bool { return at.Top == top }))
	at := l.git.now[i]
	if w := all.open[at.Top]; w != nil {
		return w
	}
	w := &worktree{
		Tree: views.Open(at.Top), Position: at, main: i == 0, notes: l.git.notesOf(at.Top), verified: l.verified,
		git: gitcat.Reader{Dir: at.Top, MaxSize: maxBlob}, commits: map[string]gitcat.Blobs{"": nil}, branches: map[string]string{},
	}
	if !w.main {
		if l.linked[at.Top] == nil {
			l.linked[at.Top] = verified{}
		}
		w.verified = l.linked[at.Top]
	}
	all.open[at.Top] = w
	return w
}

func (all worktrees) close() {
	for _, w := range all.open {
		w.Close()
		_ = w.git.Close() // Blob has reported each failure.
	}
	all.ledger.saveGitNotes()
}

func (w *worktree) index(ctx context.Context) *gitcat.Index {
	if w.staged == nil {
		index, err := gitcat.Repo{Dir: w.Top}.Index(ctx, project.MemoryDir)
		w.staged, w.err = &index, cmp.Or(w.err, err)
	}
	return w.staged
}

// files returns the memory folder's files in a commit. There are none in the empty one.
func (w *worktree) files(ctx context.Context, commit string) gitcat.Blobs {
	if _, listed := w.commits[commit]; !listed {
		files, err := gitcat.Repo{Dir: w.Top}.Files(ctx, commit, project.MemoryDir)
		w.commits[commit], w.err = files, cmp.Or(w.err, err)
	}
	return w.commits[commit]
}

// content returns what git holds under an id, or nil.
func (w *worktree) content(ctx context.Context, id string) []byte {
	data, _ := w.git.Blob(ctx, id)
	return data
}

// recordIn returns the record that a commit has at a place, or nil.
func (w *worktree) recordIn(ctx context.Context, commit string, place views.Place) *events.Record {
	r, _, _ := parseRedacted(w.content(ctx, w.files(ctx, commit)[place.Path()]), place)
	return r
}

// checkedOut returns the file that git has put at a place, or nil. During a merge that is the index's, since the index
// then holds the other side's changes.
func (w *worktree) checkedOut(ctx context.Context, place views.Place) []byte {
	if w.Merging {
		return w.content(ctx, w.index(ctx).Staged[place.Path()])
	}
	return w.content(ctx, w.files(ctx, w.Commit)[place.Path()])
}

// hasUntracked reports whether there is a file at a place that the worktree's commit lacks.
func (w *worktree) hasUntracked(ctx context.Context, place views.Place) bool {
	_, err := w.Read(place)
	return w.Commit != "" && !errors.Is(err, fs.ErrNotExist) && w.files(ctx, w.Commit)[place.Path()] == ""
}

// origin returns the origin of an edit in the worktree.
func (w *worktree) origin() events.Origin { return events.Origin{Branch: w.Branch, Commit: w.Commit} }

// branchHas reports whether a local branch has a file that says what m does.
func (w *worktree) branchHas(ctx context.Context, branch string, m *events.Memory) bool {
	commit, asked := w.branches[branch]
	if !asked && branch != "" {
		refs, _ := gitcat.Repo{Dir: w.Top}.Refs(ctx, "refs/heads/"+branch) // A branch that cannot be read has nothing.
		if len(refs) == 1 {
			commit = refs[0].Commit
		}
		w.branches[branch] = commit
	}
	return threeway.Same(w.recordIn(ctx, commit, views.PlaceOf(m.Record)), m.Record)
}
