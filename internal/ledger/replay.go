package ledger

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"

	"daybook/events"
	"daybook/projections/state"
	"daybook/projections/views"
)

// fold returns the state of the journal's first upTo events.
func (l *Ledger) fold(ctx context.Context, upTo uint64) (*state.State, error) {
	s := state.New()
	return s, s.Fold(l.events(ctx, s.Seq()+1, upTo))
}

// events is Journal.Read with an end and with progress.
func (l *Ledger) events(ctx context.Context, from, upTo uint64) iter.Seq2[events.Event, error] {
	const task = "Reading the journal"
	return func(yield func(events.Event, error) bool) {
		defer l.progress(task, int(upTo), int(upTo))
		for e, err := range l.journal.Read(ctx, from) {
			if e.Seq%1000 == 0 {
				l.progress(task, int(e.Seq), int(upTo))
			}
			if e.Seq > upTo || !yield(e, err) {
				return
			}
		}
	}
}

// Replay throws every projection away and rebuilds it from the journal. Edits to the files are taken
// in before any is written, so none is lost.
func (l *Ledger) Replay(ctx context.Context) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	// Once every view is due, a file that went back from an edit looks like one that is not written yet.
	if err := l.adoptEdits(ctx, everyWorktree); err != nil {
		return err
	}
	fresh, err := l.fold(ctx, l.state.Seq())
	if err != nil {
		return err
	}
	l.change(func(*state.State) { l.state = fresh })
	clear(l.verified)
	l.views.index, l.saved = nil, saved{}
	for m := range fresh.All() {
		l.views.rewrite(m)
	}
	l.views.changedFiles = l.git.atTip(l.git.now[0])
	return cmp.Or(l.adoptEdits(ctx, everyWorktree), l.views.err)
}

// Check replays the journal beside the live projections, and returns where they or the files differ from
// the result. Like Drift, it changes no file.
func (l *Ledger) Check(ctx context.Context) ([]views.Problem, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	clear(l.verified)
	drift, err := l.drift(ctx)
	if err != nil {
		return nil, err
	}
	fresh, err := l.fold(ctx, l.state.Seq())
	if err != nil {
		return nil, err
	}
	for m := range fresh.All() {
		if !reflect.DeepEqual(m, l.state.Memory(m.Key)) {
			drift = append(drift, views.Problem{Path: views.PlaceOf(m.Record).String(), What: "the service's state differs from the journal"})
		}
	}
	return drift, nil
}

// Drift returns where the files differ from the state, once that has the commits that count. It adopts no edit.
func (l *Ledger) Drift(ctx context.Context) ([]views.Problem, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.drift(ctx)
}

func (l *Ledger) drift(ctx context.Context) ([]views.Problem, error) {
	trees := l.openWorktrees()
	defer trees.close()
	drift, _, err := l.compare(ctx, trees, l.project.Root)
	if err != nil {
		return nil, err
	}
	empty := true
	for range l.state.All() {
		empty = false
		break
	}
	if !empty && !l.leavesIndex(ctx) && !trees.main().HasIndex(l.index().Bytes()) {
		drift = append(drift, views.Problem{Path: l.indexName(), What: "does not list the active memories"})
	}
	slices.SortFunc(drift, byPath)
	return drift, nil
}
