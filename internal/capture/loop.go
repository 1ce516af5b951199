package capture

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/panics"
	"daybook/journal"
)

// longestSleep bounds how late a loop notices what nothing announces: a changed setting, a new day's
// budget, room on the disk, a hook that never reached the service, or the hours that a laptop slept.
const longestSleep = time.Minute

// A schedule says when a loop's next pass is due. The zero schedule has nothing due.
type schedule struct {
	due time.Time
	// unfinished means that the pass left work which is only moments away, and worth waiting for.
	unfinished bool
}

// at makes the next pass due no later than t.
func (s *schedule) at(t time.Time) {
	if s.due.IsZero() || t.Before(s.due) {
		s.due = t
	}
}

// finishAt is at for unfinished work.
func (s *schedule) finishAt(t time.Time) {
	s.at(t)
	s.unfinished = true
}

func (s *schedule) sleep() time.Duration {
	if s.due.IsZero() {
		return longestSleep
	}
	return min(s.due.Sub(clock.Now()), longestSleep)
}

// A loop runs one kind of pass on one goroutine: at its start, when it is woken or awaited, and when
// the schedule of the last pass says so.
type loop struct {
	log  *slog.Logger
	pass func(ctx context.Context, force bool) (schedule, error)
	// idle follows a pass that left nothing to do, and reports whether it has more. It may be nil.
	idle func(ctx context.Context) (more bool)

	woken   chan struct{}
	waiters chan waiter
	busy    atomic.Bool
}

// A waiter is a caller of await.
type waiter struct {
	force bool
	idle  bool // it waits for the idle work too
	done  chan error
}

func newLoop(log *slog.Logger, pass func(context.Context, bool) (schedule, error), idle func(context.Context) bool) *loop {
	return &loop{log: log, pass: pass, idle: idle, woken: make(chan struct{}, 1), waiters: make(chan waiter)}
}

// wake asks for a pass, and does not wait.
func (l *loop) wake() {
	select {
	case l.woken <- struct{}{}:
	default:
	}
}

// await asks for a pass, and waits until one leaves nothing unfinished.
func (l *loop) await(ctx context.Context, force bool) error {
	return l.wait(ctx, waiter{force: force})
}

// awaitIdle is await, and then waits until the idle work has no more to do.
func (l *loop) awaitIdle(ctx context.Context) error { return l.wait(ctx, waiter{idle: true}) }

func (l *loop) wait(ctx context.Context, w waiter) error {
	w.done = make(chan error, 1)
	select {
	case l.waiters <- w:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// run returns nil when ctx ends, and an error if the journal has to be opened again. In both cases the
// service stops, which ends the waits that are left.
func (l *loop) run(ctx context.Context) error {
	var waiters []waiter
	for ctx.Err() == nil {
		l.busy.Store(true)
		var next schedule
		err := catchPanic(l.log, func() (err error) {
			next, err = l.pass(ctx, slices.ContainsFunc(waiters, func(w waiter) bool { return w.force }))
			return err
		})
		switch {
		case ledger.JournalFailed(err):
			return err
		case err != nil && ctx.Err() == nil && !errors.Is(err, journal.ErrReadOnly):
			l.log.Error("a capture could not go on", "error", err)
		}
		if err != nil || !next.unfinished {
			waiters = release(waiters, err, func(w waiter) bool { return !w.idle })
			if err != nil || !l.runIdle(ctx) {
				waiters = release(waiters, err, func(waiter) bool { return true })
			}
			l.busy.Store(false)
		}
		select {
		case w := <-l.waiters:
			waiters = append(waiters, w)
		case <-l.woken:
		case <-time.After(next.sleep()):
		case <-ctx.Done():
		}
	}
	return nil
}

// release ends the chosen waits with err, and returns the others.
func release(waiters []waiter, err error, chosen func(waiter) bool) (rest []waiter) {
	for _, w := range waiters {
		if chosen(w) {
			w.done <- err
		} else {
			rest = append(rest, w)
		}
	}
	return rest
}

// runIdle reports whether the idle work has more to do, and then asks for the next pass.
func (l *loop) runIdle(ctx context.Context) (more bool) {
	_ = catchPanic(l.log, func() error { // a panic is logged, and the work is tried again after the next pass
		more = l.idle != nil && l.idle(ctx)
		return nil
	})
	if more {
		l.wake()
	}
	return more
}

// catchPanic logs a panic in f and returns it as an error, so that one odd transcript cannot end the service.
func catchPanic(log *slog.Logger, f func() error) error {
	return panics.Catch(log, "capture", f)
}
