package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/lib/panics"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
	"daybook/projections/state"
	"daybook/projections/views"
)

// scanBatch is how many files are kept in memory, and adopted by one append.
const scanBatch = 1000

// verified remembers which files were their memory's view, so that a scan reads only the others.
type verified map[views.Place]verification

type verification struct {
	views.Stamp
	Seq uint64 `json:"seq"` // of the revision
}

// AdoptEdits takes in what changed behind the journal's back: the commits that count, and the files that were edited
// in any worktree that carries memories. It adopts valid files, quarantines invalid ones, and tells the user about
// those that it has to leave.
func (l *Ledger) AdoptEdits(ctx context.Context) error { return l.AdoptEditsIn(ctx, everyWorktree) }

// everyWorktree stands in for the top of one.
const everyWorktree = "*"

// AdoptEditsIn is AdoptEdits for the files of only the main worktree and the one at top.
func (l *Ledger) AdoptEditsIn(ctx context.Context, top string) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.adoptEdits(ctx, top)
}

func (l *Ledger) adoptEdits(ctx context.Context, top string) error {
	if l.journal.ReadOnly() != nil { // the files may be all that is left of an event, so they are not written
		return nil //nolint:nilerr // being read-only is a state, which the service reports
	}
	err := l.adoptAll(ctx, top)
	l.flush(ctx, true)
	return err
}

// adoptAll pauses the views: until every file has been seen, one that differs may be a user's work.
func (l *Ledger) adoptAll(ctx context.Context, top string) error {
	l.views.paused = true
	defer func() { l.views.paused = false }()
	if err := l.followGit(ctx); err != nil {
		return err
	}
	clear(l.faultyFiles)
	clear(l.reverted)
	l.sharing.theirs.Clear()
	trees := l.openWorktrees()
	defer trees.close()
	for i, at := range l.git.now {
		carried := func(category events.Category) bool { return l.carries(at.Top, category) }
		if i > 0 && top != everyWorktree && top != at.Top || !slices.ContainsFunc(events.Categories(), carried) {
			continue
		}
		w := trees.at(at.Top)
		wanted := func(f *finding) bool { return carried(f.Category) && w.notes.Passed[f.placeKey()] != f.contentKey() }
		problems, err := l.scanFiles(ctx, w, wanted, func(found []finding) error { return l.commitFindings(ctx, w, found) })
		if err != nil {
			return err
		}
		for _, p := range problems {
			l.raiseFileFault(p)
		}
		if err := l.adoptResolvedRemovals(ctx, w); err != nil {
			return err
		}
	}
	l.makeRoom()
	l.reportReverts()
	l.clearOtherFileFaults()
	return nil
}

// ResolveFresh is Resolve after adopting any edit of that memory's file, or of every file if the id is unknown.
func (l *Ledger) ResolveFresh(ctx context.Context, id string) (*events.Memory, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	m, err := resolveExact(l.state, id)
	if err == nil {
		err = l.adoptEditsAt(ctx, events.Origin{}, []views.Place{views.PlaceOf(m.Record)})
	} else if errors.Is(err, state.ErrNotFound) {
		err = l.adoptEdits(ctx, everyWorktree)
	}
	if err != nil {
		return nil, err
	}
	return resolve(l.state, id)
}

// adoptEditsAt adopts the commits that count, and any edit of the files that a change from origin would write.
func (l *Ledger) adoptEditsAt(ctx context.Context, origin events.Origin, places []views.Place) error {
	if l.journal.ReadOnly() != nil || len(places) == 0 {
		return nil
	}
	if err := l.followGit(ctx); err != nil {
		return err
	}
	trees := l.openWorktrees()
	defer trees.close()
	found := map[*worktree][]finding{}
	for _, place := range places {
		w := trees.at(l.homeOf(origin, place.Category).Top)
		f := l.inspect(ctx, w.Tree, place, nil)
		l.settle(ctx, w, &f)
		found[w] = append(found[w], f)
	}
	for w, findings := range found {
		if err := l.commitFindings(ctx, w, findings); err != nil {
			return err
		}
	}
	return nil
}

// placesOf returns the views that a batch would write, or whose content it was decided on.
func (l *Ledger) placesOf(batch []events.Event) []views.Place {
	var places []views.Place
	seen := map[events.Key]bool{}
	for i := range batch {
		switch e := &batch[i]; {
		case seen[e.Key]:
		case l.state.Memory(e.Key) != nil:
			places = append(places, views.PlaceOf(l.state.Memory(e.Key).Record))
		case e.Type.IsRevision():
			places = append(places, views.PlaceOf(e.Body.Record))
		}
		seen[batch[i].Key] = true
	}
	// Rivals share a place, and a file is adopted once.
	slices.SortFunc(places, func(a, b views.Place) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Slug, b.Slug))
	})
	return slices.Compact(places)
}

// scanFiles judges every file of a worktree that may have changed, and passes the findings on in batches. Of those
// that differ from their memories, it skips any that is not wanted. It returns what stands in the memory folder but
// cannot be a view.
func (l *Ledger) scanFiles(ctx context.Context, w *worktree, wanted func(*finding) bool, each func([]finding) error) ([]views.Problem, error) {
	// A file changed within the clock's resolution of being read could keep its stamp.
	stableBefore := time.Now().Add(-2 * time.Second).UnixNano()
	files, problems := w.List()
	files = slices.DeleteFunc(files, func(f views.File) bool {
		m := l.state.At(f.Category, f.Slug)
		return m != nil && w.verified[f.Place] == verification{f.Stamp, m.Head.Seq}
	})

	const task = "Reading memory files"
	defer l.progress(task, len(files), len(files))
	for start := 0; start < len(files); start += scanBatch {
		l.progress(task, start, len(files))
		batch := files[start:min(start+scanBatch, len(files))]
		found := make([]finding, 0, len(batch)) // It never grows, so the judges' pointers stay valid.
		stamps := map[views.Place]views.Stamp{}
		var judges errgroup.Group
		judges.SetLimit(runtime.GOMAXPROCS(0))
		for _, file := range batch {
			f, decided := l.read(w.Tree, file.Place, nil)
			if !decided && !wanted(&f) {
				continue
			}
			found, stamps[file.Place] = append(found, f), file.Stamp
			if last := &found[len(found)-1]; !decided {
				judges.Go(func() error {
					return panics.Catch(l.log, "judge a file", func() error { l.judge(ctx, last); return ctx.Err() })
				})
			}
		}
		if err := judges.Wait(); err != nil {
			return nil, err
		}
		for i := range found {
			f := &found[i]
			l.settle(ctx, w, f)
			if stamp := stamps[f.Place]; f.condition <= respelled && f.memory != nil && stamp.Modified < stableBefore {
				w.verified[f.Place] = verification{stamp, f.memory.Head.Seq}
			}
		}
		if err := each(found); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// commitFindings commits what the findings call for.
func (l *Ledger) commitFindings(ctx context.Context, w *worktree, found []finding) error {
	if l.project.IsPersonal() { // Anyone may have written a file, and only a person may change this store.
		return nil
	}
	var batch []events.Event
	for _, f := range found {
		l.note(w, &f)
		if f.theirs() {
			l.sharing.theirs.Store(f.Place, f.problem().What)
		} else {
			l.sharing.theirs.Delete(f.Place)
		}
		delete(l.reverted, f.Place)
		if f.condition <= edited && f.condition != foreign {
			l.clearFileFault(f.String())
		}
		switch f.condition {
		case edited:
			batch = append(batch, f.adoption)
			l.reportAdoption(&f)
		case invalid:
			if e, err := l.quarantine(w.Tree, &f); err != nil {
				l.raiseFileFault(views.Problem{Path: f.String(), What: fmt.Sprintf("%s; it could not be moved aside: %v", f.problem().What, err)})
			} else {
				l.clearFileFault(f.String())
				batch = append(batch, e)
			}
		case foreign, refused, unread:
			l.raiseFileFault(f.problem())
		case current:
			if f.memory != nil && w.main {
				delete(l.views.due, f.memory.Key)
			}
		case reverted:
			l.reverted[f.Place] = f.problem()
		case respelled, missing, checkedOut, unmerged, outdated:
		}
	}
	if len(batch) == 0 {
		return nil
	}
	for i := range batch {
		batch[i].Body.Origin = w.origin()
	}
	return l.commit(ctx, batch)
}

func (l *Ledger) quarantine(tree *views.Tree, f *finding) (events.Event, error) {
	cmd := l.As(events.Actor{Kind: events.ActorFile})
	path, err := tree.SetAside(f.Place, memdir.Invalid, cmd.Now)
	if err != nil {
		return events.Event{}, err
	}
	why := oneLine(f.err)
	cmd.Reason = "moved to " + path + ": " + why
	e := cmd.Event(events.FileQuarantined)
	e.Body.Path = path
	if f.memory != nil {
		e.Key = f.memory.Key
		l.views.rewrite(f.memory)
	}
	l.notices.Post(fmt.Sprintf("%s was not a valid memory (%s). It was moved to %s/%s.", f.Path(), why, project.MemoryDir, path))
	return e, nil
}

func (l *Ledger) reportAdoption(f *finding) {
	b := &f.adoption.Body
	if len(b.Redacted) > 0 {
		l.notices.Post(fmt.Sprintf("%s held a secret (%s), which was removed from it. Rotate the secret: git may still have it.",
			f.Path(), strings.Join(b.Redacted, ", ")))
	}
	if err := b.Record.CheckTimes(); err != nil {
		l.notices.Post(f.Path() + ": adopted, but " + err.Error())
	}
}
