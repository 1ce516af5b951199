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
	if err := l.adoptEdits(ctx); err != nil {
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
	return cmp.Or(l.adoptEdits(ctx), l.views.err)
}

// Check replays the journal beside the live projections, changes nothing, and returns where they or
// the files differ from the result.
func (l *Ledger) Check(ctx context.Context) ([]views.Problem, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	clear(l.verified)
	fresh, err := l.fold(ctx, l.state.Seq())
	if err != nil {
		return nil, err
	}
	drift, err := l.drift(ctx)
	for m := range fresh.All() {
		if !reflect.DeepEqual(m, l.state.Memory(m.Key)) {
			drift = append(drift, views.Problem{Path: views.PlaceOf(m.Record).String(), What: "the service's state differs from the journal"})
		}
	}
	return drift, err
}

// Drift returns where the files differ from the state. It changes none of them.
func (l *Ledger) Drift(ctx context.Context) ([]views.Problem, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.drift(ctx)
}

func (l *Ledger) drift(ctx context.Context) ([]views.Problem, error) {
	l.flush(ctx, true)
	var drift []views.Problem
	strays, err := l.scanFiles(ctx, func(_ *views.Tree, found []finding) error {
		l.settleReverts(ctx, found)
		for _, f := range found {
			if f.condition > respelled && f.condition != foreign {
				drift = append(drift, f.problem())
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	tree := views.Open(l.project.Root)
	defer tree.Close()
	files, _ := tree.List()
	present := make(map[views.Place]bool, len(files))
	for _, f := range files {
		present[f.Place] = true
	}
	empty := true
	for m := range l.state.All() {
		empty = false
		if f := (finding{Place: views.PlaceOf(m.Record), condition: missing}); !m.Cleaned() && !present[f.Place] {
			drift = append(drift, f.problem())
		}
	}
	if !empty && !tree.HasIndex(l.index().Bytes()) {
		drift = append(drift, views.Problem{Path: cmp.Or(l.sharing.index, views.IndexFile), What: "does not list the active memories"})
	}
	drift = append(drift, strays...)
	slices.SortFunc(drift, byPath)
	return drift, nil
}
