package team

import (
	"context"
	"errors"
	"sync"
	"time"

	"daybook/internal/ledger"
	"daybook/projections/state"
)

const (
	// debounce lets a burst of writes go as one message.
	debounce = 100 * time.Millisecond
	// A failed sync is tried again after firstRetry, then twice as late each time, up to pollEvery. Polling
	// also finds a push whose notification was lost.
	firstRetry, pollEvery = time.Second, 30 * time.Second
)

func (s *Syncer) notify() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run syncs in the background until ctx ends: at once, after each write, and when a teammate has pushed.
// It returns early only if the journal has to be opened again.
func (s *Syncer) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watch := sync.OnceFunc(func() { watcher.Go(func() { s.notifyOnWrite(ctx) }) })
	defer watcher.Wait()
	defer s.disconnect()
	defer cancel()
	var again <-chan time.Time
	for retry := firstRetry; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-s.wake:
		case <-again:
		}
		switch err := s.background(ctx); {
		case errors.Is(err, errNotJoined):
			again = nil
			continue
		case ledger.JournalFailed(err):
			return err
		case err == nil:
			again, retry = time.After(pollEvery), firstRetry
		default:
			again, retry = time.After(retry), min(2*retry, pollEvery)
		}
		watch()
		pause(ctx, debounce)
	}
}

func (s *Syncer) notifyOnWrite(ctx context.Context) {
	var seen uint64
	for s.Ledger.Await(ctx, func(st *state.State) bool { before := seen; seen = st.Seq(); return seen > before }) == nil {
		s.notify()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// background runs a sync that a user's request can interrupt. The pass keeps what it has done.
func (s *Syncer) background(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.interrupt = cancel
	s.mu.Unlock()
	select {
	case s.sem <- struct{}{}:
		defer s.release()
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := s.attempt(ctx)
	if isPermanent(err) {
		s.Notices.Raise(outOfStep, "This project is out of step with its team: "+err.Error())
	}
	return err
}
