package ledger

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/lib/panics"
	"daybook/internal/project/gitcat"
	"daybook/projections/views"
)

// maxBlob is the size of the largest committed file that is read.
const maxBlob = 4 * events.MaxRecordBytes

// A committed is a change of a memory's file in git, with the content that it ends in.
type committed struct {
	gitlog.Change
	views.Place
	data     []byte
	record   *events.Record // nil if the file was removed, or err is set
	redacted []string
	err      error
}

// adoptChanges commits what git's changes call for. It reports false if a partial clone lacks a file of the default
// branch. The views are left due, since they are judged by the cursor that follows.
func (l *Ledger) adoptChanges(ctx context.Context, next *gitlog.Cursor, changes []gitlog.Change) (whole bool, err error) {
	paused := l.views.paused
	l.views.paused = true
	defer func() { l.views.paused = paused }()

	var edits, removals []committed
	for _, change := range changes {
		switch place, ok := placeAt(change.Path); {
		case !ok || l.state.Erased(place.Category, place.Slug):
		case change.Last() == "":
			removals = append(removals, committed{Change: change, Place: place})
		default:
			edits = append(edits, committed{Change: change, Place: place})
		}
	}
	const task = "Reading committed memories"
	defer l.progress(task, len(edits), len(edits))
	whole = true
	for done := 0; done < len(edits); {
		l.progress(task, done, len(edits))
		batch := firstBatch(edits[done:])
		complete, err := l.adoptCommitted(ctx, batch)
		if err != nil {
			return false, err
		}
		whole, done = whole && complete, done+len(batch)
	}
	return whole, l.adoptRemovals(ctx, next, removals)
}

// firstBatch returns as many of the changes as are decided on one state. It has no place twice.
func firstBatch(all []committed) []committed {
	seen := map[views.Place]bool{}
	for i := range all {
		if i == scanBatch || seen[all[i].Place] {
			return all[:i]
		}
		seen[all[i].Place] = true
	}
	return all
}

// adoptCommitted adopts the changes of one batch that leave a file. It reports false if git lacks one of those files.
func (l *Ledger) adoptCommitted(ctx context.Context, changes []committed) (whole bool, err error) {
	git := &gitcat.Reader{Dir: l.project.Root, MaxSize: maxBlob}
	defer git.Close() //nolint:errcheck // Blob reports each failure
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	var present []*committed
	for i := range changes {
		c := &changes[i]
		data, ok := git.Blob(ctx, c.Last())
		if !ok {
			continue
		}
		c.data, present = data, append(present, c)
		parsers.Go(func() error {
			return panics.Catch(l.log, "read a committed file", func() error {
				c.record, c.redacted, c.err = parseRedacted(c.data, c.Place)
				return ctx.Err()
			})
		})
	}
	if err := cmp.Or(parsers.Wait(), ctx.Err()); err != nil {
		return false, err
	}
	waiting, err := l.heldRemovals(ctx)
	if err != nil {
		return false, err
	}
	var batch []events.Event
	for _, c := range present {
		adoption, err := l.decideCommitted(ctx, git, c)
		if err != nil {
			return false, err
		}
		batch = append(batch, slices.Concat(l.withdrawRemoval(waiting, c), adoption)...)
	}
	if len(batch) > 0 {
		err = l.commit(ctx, batch)
	}
	return len(present) == len(changes), err
}
