package ledger

import (
	"errors"

	"daybook/internal/lib/panics"
)

// Expired returns a channel that is closed once the ledger takes no more writes and must be replaced,
// which is after an erasure and when it is broken. Its owner then closes it and the journal, and opens
// both again.
func (l *Ledger) Expired() <-chan struct{} { return l.expired }

// Broken reports whether a panic has left the state at odds with the journal. Nothing that was read
// from it since may be handed out. The journal is whole, so the next ledger is too.
func (l *Ledger) Broken() bool { return l.broken.Load() }

// expire is called with writing held.
func (l *Ledger) expire() {
	if !l.views.closed {
		l.views.closed = true
		close(l.expired)
	}
}

// expireOnPanic runs work that leaves the state at odds with the journal if it stops halfway.
func (l *Ledger) expireOnPanic(work func() error) error {
	err := panics.Catch(l.log, "change the state", work)
	if !errors.Is(err, panics.Err) {
		return err
	}
	l.broken.Store(true)
	l.expire()
	return errClosed
}
