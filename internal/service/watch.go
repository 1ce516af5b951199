package service

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"daybook/internal/host/claude/plugin"
	"daybook/internal/lib/clock"
)

const (
	watchEvery   = 500 * time.Millisecond
	enforceEvery = time.Hour
	checkAfter   = time.Minute     // a service that is never quiet checks the whole journal anyway
	restAfter    = 2 * time.Second // of quiet, memory goes back to the system
)

// watch does the service's timed work until it has to stop.
func (s *service) watch(ctx context.Context, d *door) {
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	// Round(0) compares by the wall clock, which unlike the monotonic one runs while a laptop sleeps.
	enforced, rested := clock.Now().Round(0), false
	check := sync.OnceFunc(func() { s.workers.Go(func() { s.checkCopies(ctx) }) })
	opened := time.Now()
	for s.requests.touch(); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		quiet := s.requests.quiet()
		if quiet > restAfter || time.Since(opened) > checkAfter {
			check()
		}
		switch {
		case d.moved():
			s.stop(errGone)
		case d.blocked():
			s.stop(errAsked)
		case s.journal.Stale() != nil:
			s.stop(opening{})
		case s.Idle > 0 && quiet > s.idle() && !s.busy() && s.capturing.working.Load() == 0 && !s.team.Busy():
			s.stop(errIdle)
		case clock.Now().Sub(enforced).Abs() > enforceEvery:
			enforced = clock.Now().Round(0)
			s.applyLimits(ctx)
		case quiet > restAfter && !rested:
			s.ledger.Rest(ctx)
			debug.FreeOSMemory()
		}
		rested = quiet > restAfter
	}
}

// busy reports whether a consumer has work.
func (s *service) busy() bool {
	for _, c := range s.consumers {
		if _, lag, _ := c.Status(); lag > 0 {
			return true
		}
	}
	return false
}

// housekeep runs when a session starts.
func (s *service) housekeep(ctx context.Context, pluginRoot string) {
	if pluginRoot != "" {
		s.refreshPlugin(pluginRoot)
	}
	s.applyLimits(ctx)
}

func (s *service) refreshPlugin(dir string) {
	build, err := plugin.Current()
	if err == nil {
		_, err = plugin.Refresh(dir, build)
	}
	if err != nil {
		s.log.Error("the plugin's files could not be refreshed", "dir", dir, "error", err)
	}
}
