package service

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"daybook/internal/lib/clock"
	"daybook/internal/service/ops"
)

const (
	watchEvery   = 500 * time.Millisecond
	enforceEvery = time.Hour
	briefIdle    = 10 * time.Second // ends a service that only unattended runs have used
	checkAfter   = time.Minute      // a service that is never quiet checks the whole journal anyway
	releaseAfter = 2 * time.Second  // of quiet, memory goes back to the system
)

// watch does the service's timed work until it has to stop.
func (s *service) watch(ctx context.Context, socket *listener) {
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	// Round(0) compares by the wall clock, which unlike the monotonic one runs while a laptop sleeps.
	enforced, released := clock.Now().Round(0), false
	check := sync.OnceFunc(func() { s.server.StartFullCheck(ctx) })
	opened := time.Now()
	s.requests.touch()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		s.stopIfProjectChanged()
		if ctx.Err() != nil { // The server may not have started.
			return
		}
		quiet := s.requests.quiet()
		if quiet > releaseAfter || time.Since(opened) > checkAfter {
			check()
		}
		switch {
		case socket.moved():
			s.stop(errGone)
		case socket.socketRemoved():
			s.stop(errAsked)
		case s.journal.NeedsReopen() != nil:
			s.Reopen(ops.OpenOptions{})
		case s.Idle > 0 && quiet > s.idleLimit() && !s.server.Busy():
			s.stop(errIdle)
		case clock.Now().Sub(enforced).Abs() > enforceEvery:
			enforced = clock.Now().Round(0)
			s.server.ApplyLimits(ctx)
		case quiet > releaseAfter && !released:
			s.server.SnapshotIfDue(ctx)
			debug.FreeOSMemory()
		}
		released = quiet > releaseAfter
	}
}

// idleLimit returns how long the service stays without work.
func (s *service) idleLimit() time.Duration {
	if s.server.OnlyUnattended() {
		return min(s.Idle, briefIdle)
	}
	return s.Idle
}
