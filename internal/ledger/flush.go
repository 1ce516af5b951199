package ledger

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/lib/panics"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
	"daybook/projections/state"
	"daybook/projections/views"
)

const (
	// A longer index is written a moment after the write that changed it, so that a save costs the
	// same in any store.
	longIndex  = 500
	indexDelay = 250 * time.Millisecond
)

// viewWriter is what remains to be written into the memory folder. Ledger.writing guards it.
type viewWriter struct {
	// due maps each memory whose view is to be written to the revision that its file probably shows.
	due      map[events.Key]*events.Memory
	fresh    map[events.Key]bool // those of them that have a new revision, and are not just written again
	index    *views.Index        // built on first use
	indexDue bool
	timer    *time.Timer // for a long index
	err      error       // why something is still due

	changedFiles bool // a view has changed since the index was written
	paused       bool // while a file that differs may be a user's edit, or is being erased
	closed       bool // the ledger takes no more writes
}

func (w *viewWriter) changed(c state.Change) {
	if _, ok := w.due[c.Key]; !ok {
		w.due[c.Key] = c.Old
	}
	w.indexDue = true
	switch {
	case w.index == nil:
	case c.New == nil:
		w.index.Delete(c.Key)
	default:
		w.index.Put(c.New)
	}
}

// rewrite makes m's view due, though m has not changed.
func (w *viewWriter) rewrite(m *events.Memory) { w.changed(state.Change{Key: m.Key, New: m}) }

// cacheDir, in the journal directory, holds what can be rebuilt from the journal.
const cacheDir = "cache"

// cursorPath is the file that says up to which event the views have been written. Views that differ
// from earlier events were changed by someone else, such as git, and are left alone.
func (l *Ledger) cursorPath() string {
	return filepath.Join(l.project.JournalDir, project.ViewCursor)
}

func (l *Ledger) resumeViews() {
	text, _ := os.ReadFile(l.cursorPath())
	cursor, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil || cursor > l.state.Seq() {
		cursor = 0
	}
	l.views = viewWriter{due: map[events.Key]*events.Memory{}, fresh: map[events.Key]bool{}, paused: true}
	for m := range l.state.All() {
		if m.Head.Seq > cursor || m.Minted != "" && cursor < l.state.Seq() { // a rival's event renames it
			l.views.rewrite(m)
		}
	}
}

// saveCursor writes in place: a cursor that is lost or torn only makes the next start check more.
func (l *Ledger) saveCursor() {
	_ = os.Mkdir(filepath.Dir(l.cursorPath()), 0o700)
	if f, err := os.OpenFile(l.cursorPath(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintf(f, "%020d", l.state.Seq())
		f.Close()
	}
}

// Flush writes whatever is due, and returns the reason if something still is.
func (l *Ledger) Flush(ctx context.Context) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.indexPending(); err != nil {
		return err
	}
	l.flush(ctx, true)
	return l.views.err
}

// ViewError returns why views are behind the journal, if they are.
func (l *Ledger) ViewError() error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.views.err
}

// flush never fails a write: the journal has it, and what cannot be written stays due.
func (l *Ledger) flush(ctx context.Context, now bool) {
	w := &l.views
	if w.paused || w.closed || !w.indexDue && len(w.due) == 0 {
		return
	}
	keys, failed := l.writeTracked(ctx)
	w.changedFiles = w.changedFiles || len(keys) > 0
	w.indexDue = w.indexDue && !l.leavesIndex(ctx)
	if len(keys) > 0 || w.indexDue {
		failed = cmp.Or(failed, l.keepOutOfGit(ctx))
	}
	failed = cmp.Or(failed, l.writeViews(ctx, keys))
	if w.indexDue {
		failed = cmp.Or(failed, l.writeIndex(now))
	}
	w.changedFiles = w.changedFiles && w.indexDue

	w.err = failed
	if failed != nil {
		l.notices.Raise(viewsBehind, fmt.Sprintf("The files in %s are behind the journal, which has everything: %v", project.MemoryDir, failed))
	} else if !w.indexDue {
		l.notices.Clear(viewsBehind)
		l.saveCursor()
	}
}

// writeViews writes views that are due into the main worktree, many of them on all cores. Those that fail stay due.
func (l *Ledger) writeViews(ctx context.Context, keys []events.Key) error {
	const task, share = "Writing memory files", 200
	errs := make([]error, len(keys))
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(keys); start += share {
		l.progress(task, start, len(keys))
		writers.Go(func() error {
			tree := views.Open(l.project.Root)
			defer tree.Close()
			for i := start; i < min(start+share, len(keys)); i++ {
				errs[i] = panics.Catch(l.log, "write a view", func() error { return l.writeView(ctx, tree, keys[i]) })
			}
			return nil
		})
	}
	_ = writers.Wait()
	l.progress(task, len(keys), len(keys))
	for i, key := range keys {
		if errs[i] == nil {
			delete(l.views.due, key)
			l.clearFaultsOfView(key)
		}
	}
	if len(l.views.due) == 0 { // a map never shrinks, and walking a large empty one is slow
		l.views.due, l.views.fresh = map[events.Key]*events.Memory{}, map[events.Key]bool{}
	}
	return cmp.Or(errs...)
}

// writeView replaces a memory's file. A projection never appends, so an edit that it finds this late is
// set aside for the user.
func (l *Ledger) writeView(ctx context.Context, tree *views.Tree, key events.Key) error {
	m, shown := l.state.Memory(key), l.views.due[key]
	if err := l.vacate(tree, shown); err != nil || m == nil || m.Key != key {
		return err
	}
	f := l.inspect(ctx, tree, views.PlaceOf(m.Record), shown)
	if f.theirs() {
		return nil
	}
	switch f.condition {
	case current, foreign:
		return nil
	case edited, refused, invalid, unread:
		path, err := tree.SetAside(f.Place, memdir.Conflict, l.As(events.Actor{}).Now)
		if err != nil {
			return fmt.Errorf("write %s: %w", f.Path(), err)
		}
		l.notices.Post(fmt.Sprintf("%s was not what daybook had written. It was kept as %s/%s.", f.Path(), project.MemoryDir, path))
	case respelled, missing, checkedOut, unmerged, outdated, reverted:
	}
	return tree.Write(m)
}

// vacate removes the file that shows an earlier state of a memory, if no memory has that place now.
func (l *Ledger) vacate(tree *views.Tree, shown *events.Memory) error {
	if shown == nil || l.state.At(shown.Record.Category, shown.Record.ID) != nil {
		return nil
	}
	place := views.PlaceOf(shown.Record)
	if data, _ := tree.Read(place); !bytes.Equal(data, shown.View()) {
		return nil
	}
	return tree.Remove(place)
}

func (l *Ledger) index() *views.Index {
	if l.views.index == nil {
		l.views.index = views.NewIndex(l.state.All())
	}
	return l.views.index
}

func (l *Ledger) writeIndex(now bool) error {
	w := &l.views
	if now || l.index().Len() <= longIndex {
		err := l.replaceIndex(l.index().Bytes())
		w.indexDue = err != nil
		return err
	}
	if w.timer == nil {
		w.timer = time.AfterFunc(indexDelay, func() {
			l.writing.Lock()
			defer l.writing.Unlock()
			w.timer = nil
			_ = panics.Catch(l.log, "write the index", func() error { l.flush(context.Background(), true); return nil }) // The index stays due.
		})
	}
	return nil
}
