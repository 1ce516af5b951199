package ledger

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/projections/state"
)

// Receive commits a team's events as they are: batch holds what the entries open to. The caller has
// vetted them, and calls Flush after the last batch, so that a long history indexes each memory
// and writes each view once.
func (l *Ledger) Receive(ctx context.Context, entries []events.Entry, batch []events.Event) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.views.closed {
		return errClosed
	}
	// An edited file is taken in first, and then stands against these events like any other revision.
	// One whose view is due has been looked at.
	unseen := slices.DeleteFunc(slices.Clone(batch), func(e events.Event) bool { _, due := l.views.due[e.Key]; return due })
	if err := l.adoptEditsAt(ctx, events.Origin{}, l.placesOf(unseen)); err != nil {
		return err
	}
	return l.appendAndApply(batch, func() error { return l.journal.Receive(ctx, entries, batch) })
}

// indexPending indexes what was received, a little at a time, so that no reader waits long.
func (l *Ledger) indexPending() error {
	const step = 500
	if l.Broken() {
		return errClosed
	}
	return l.expireOnPanic(func() error {
		for l.indexBehind {
			l.change(func(s *state.State) { l.indexBehind = s.Index(step) })
		}
		return nil
	})
}
