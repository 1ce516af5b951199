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

// AdoptEdits takes in the files that changed behind the journal's back: it adopts valid ones, quarantines
// invalid ones, and tells the user about those that it has to leave.
func (l *Ledger) AdoptEdits(ctx context.Context) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.adoptEdits(ctx)
}

func (l *Ledger) adoptEdits(ctx context.Context) error {
	if l.journal.ReadOnly() != nil { // the files may be all that is left of an event, so they are not written
		return nil //nolint:nilerr // being read-only is a state, which the service reports
	}
	err := l.adoptAll(ctx)
	l.flush(ctx, true)
	return err
}

// adoptAll pauses the views: until every file has been seen, one that differs may be a user's work.
func (l *Ledger) adoptAll(ctx context.Context) error {
	l.views.paused = true
	defer func() { l.views.paused = false }()
	clear(l.faultyFiles)
	clear(l.reverted)
	l.sharing.theirs.Clear()
	problems, err := l.scanFiles(ctx, func(tree *views.Tree, found []finding) error { return l.commitFindings(ctx, tree, found) })
	if err != nil {
		return err
	}
	for _, p := range problems {
		l.raiseFileFault(p)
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
		err = l.adoptEditsAt(ctx, []views.Place{views.PlaceOf(m.Record)})
	} else if errors.Is(err, state.ErrNotFound) {
		err = l.adoptEdits(ctx)
	}
	if err != nil {
		return nil, err
	}
	return resolve(l.state, id)
}

func (l *Ledger) adoptEditsAt(ctx context.Context, places []views.Place) error {
	if l.journal.ReadOnly() != nil {
		return nil
	}
	tree := views.Open(l.project.Root)
	defer tree.Close()
	found := make([]finding, len(places))
	for i, place := range places {
		found[i] = l.inspect(ctx, tree, place, nil)
	}
	return l.commitFindings(ctx, tree, found)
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

// scanFiles judges every file that may have changed, and passes the findings on in batches.
// It returns what stands in the memory folder but cannot be a view.
func (l *Ledger) scanFiles(ctx context.Context, each func(*views.Tree, []finding) error) ([]views.Problem, error) {
	tree := views.Open(l.project.Root)
	defer tree.Close()
	// A file changed within the clock's resolution of being read could keep its stamp.
	stableBefore := time.Now().Add(-2 * time.Second).UnixNano()
	files, problems := tree.List()
	files = slices.DeleteFunc(files, func(f views.File) bool {
		m := l.state.At(f.Category, f.Slug)
		return m != nil && l.verified[f.Place] == verification{f.Stamp, m.Head.Seq}
	})

	const task = "Reading memory files"
	defer l.progress(task, len(files), len(files))
	for start := 0; start < len(files); start += scanBatch {
		l.progress(task, start, len(files))
		batch := files[start:min(start+scanBatch, len(files))]
		found := make([]finding, len(batch))
		var judges errgroup.Group
		judges.SetLimit(runtime.GOMAXPROCS(0))
		for i, file := range batch {
			var decided bool
			found[i], decided = l.read(tree, file.Place, nil)
			if !decided {
				judges.Go(func() error {
					return panics.Catch(l.log, "judge a file", func() error { l.judge(ctx, &found[i]); return ctx.Err() })
				})
			}
		}
		if err := judges.Wait(); err != nil {
			return nil, err
		}
		for i, f := range found {
			if f.condition <= respelled && f.memory != nil && batch[i].Modified < stableBefore {
				l.verified[f.Place] = verification{batch[i].Stamp, f.memory.Head.Seq}
			}
		}
		if err := each(tree, found); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// commitFindings commits what the findings call for.
func (l *Ledger) commitFindings(ctx context.Context, tree *views.Tree, found []finding) error {
	l.settleReverts(ctx, found)
	var batch []events.Event
	for _, f := range found {
		if f.theirs() {
			l.sharing.theirs.Store(f.Place, f.problem().What)
		} else {
			l.sharing.theirs.Delete(f.Place)
		}
		if f.condition <= edited && f.condition != foreign {
			l.clearFileFault(f.String())
		}
		switch f.condition {
		case edited:
			batch = append(batch, f.adoption)
			l.reportAdoption(&f)
		case invalid:
			if e, err := l.quarantine(tree, &f); err != nil {
				l.raiseFileFault(views.Problem{Path: f.String(), What: fmt.Sprintf("%s; it could not be moved aside: %v", f.problem().What, err)})
			} else {
				l.clearFileFault(f.String())
				batch = append(batch, e)
			}
		case foreign, refused, unread:
			l.raiseFileFault(f.problem())
		case current:
			if f.memory != nil {
				delete(l.views.due, f.memory.Key)
			}
		case respelled, missing, outdated, reverted:
		}
	}
	if len(batch) == 0 {
		return nil
	}
	branch, commit := l.project.Head()
	for i := range batch {
		batch[i].Body.Origin = events.Origin{Branch: branch, Commit: commit}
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
