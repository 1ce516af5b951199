package main

import (
	"context"
	"time"

	"daybook/internal/host"
	"daybook/internal/lib/clock"
)

// How long the hook may take, from its start.
const (
	inputLimit   = 450 * time.Millisecond // until the input says which event this is
	waitingLimit = 2 * time.Second        // at a prompt or the start of a session
	usualLimit   = 500 * time.Millisecond
)

// margin is kept for the start of the process, and again for telling the user of a failure.
const margin = 40 * time.Millisecond

// A deadline ends the hook in time. Calls of the service give up a margin before it, and its watchdog
// is the last resort for work that no context can interrupt.
type deadline struct {
	started  time.Time
	at       time.Time
	watchdog *time.Timer
}

// startDeadline returns the deadline for reading the input. It calls exit when its time is up.
func startDeadline(exit func()) *deadline {
	return &deadline{started: time.Now(), watchdog: time.AfterFunc(clock.Allow(inputLimit), exit)}
}

// setFor moves the deadline to the one for an event.
func (d *deadline) setFor(e *host.Event) {
	limit := usualLimit
	if e.UserWaits() {
		limit = waitingLimit
	}
	d.set(d.started.Add(clock.Allow(limit) - margin))
}

func (d *deadline) extend(by time.Duration) { d.set(d.at.Add(by)) }

func (d *deadline) set(at time.Time) {
	d.at = at
	d.watchdog.Reset(time.Until(at))
}

// context returns the context for one call of the service.
func (d *deadline) context() (context.Context, context.CancelFunc) {
	return context.WithDeadline(context.Background(), d.at.Add(-margin))
}

func (d *deadline) stop() { d.watchdog.Stop() }
