package ledger

import (
	"context"
	"slices"

	"daybook/events"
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
	if err := l.lookAt(ctx, l.placesOf(unseen)); err != nil {
		return err
	}
	if err := l.journal.Receive(ctx, entries, batch); err != nil {
		return err
	}
	l.apply(batch)
	return nil
}

// settle indexes what was received, a little at a time, so that no reader waits long.
func (l *Ledger) settle() {
	const step = 500
	for l.unsettled {
		l.mu.Lock()
		l.unsettled = l.state.Index(step)
		l.mu.Unlock()
	}
}
