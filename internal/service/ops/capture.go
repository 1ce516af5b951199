package ops

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"daybook/internal/api"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/model"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

const (
	// sweepEvery finds the work that time alone makes due.
	sweepEvery = 2 * time.Second
)

// capturing is the service's share of capture.
type capturing struct {
	logins   capture.Logins
	watcher  capture.Watcher
	consumer consumers.Capture
	marked   chan struct{}

	working              atomic.Int32
	attended, unattended atomic.Bool
}

func (s *Server) startCapture(ctx context.Context, from uint64) error {
	c := &s.capturing
	c.marked, c.watcher = make(chan struct{}, 1), capture.Watcher{Ledger: s.ledger, Project: s.project, Config: s.config, Notices: s.notices, Activity: s.activity, Logins: &c.logins}
	c.consumer = consumers.Capture{
		Ledger: s.consumerLedger(), Get: s.journal.Get,
		Drafter: &capture.Drafter{Ledger: s.ledger, Project: s.project, Config: s.config, Notices: s.notices, Activity: s.activity, Logins: &c.logins},
		Failed: func(cause string) {
			s.notices.Raise("capture-failed:"+model.Today().Day+cause, fmt.Sprintf(`Capture failed on %s: %s. "daybook capture" tries again now.`, model.Today().Day, cause))
		},
	}
	// Apart, so that a slow model delays no triage.
	s.spawn(ctx, "triage", func() { c.repeat(ctx, c.marked, func() { c.watcher.Sweep(ctx, false) }) })
	s.spawn(ctx, "capture", func() {
		c.repeat(ctx, nil, func() {
			if err := c.consumer.Work(ctx, false); err != nil && ctx.Err() == nil {
				s.log.Error("a capture could not go on", "error", err)
			}
		})
	})
	return s.consume(ctx, &c.consumer, from)
}

func (c *capturing) repeat(ctx context.Context, wake <-chan struct{}, work func()) {
	for ctx.Err() == nil {
		c.working.Add(1)
		work()
		c.working.Add(-1)
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(sweepEvery):
		}
	}
}

// OnlyUnattended reports whether hooks have called, but none of a session that a person attends.
func (s *Server) OnlyUnattended() bool {
	return s.capturing.unattended.Load() && !s.capturing.attended.Load()
}

// catchUp does the captures that are due, counting those that force makes so.
func (s *Server) catchUp(ctx context.Context, force bool) error {
	s.capturing.watcher.Sweep(ctx, force)
	return s.capturing.consumer.Work(ctx, false)
}

func (s *Server) lend(_ context.Context, login spool.Login) (api.None, error) {
	s.capturing.logins.Hold("", login)
	return api.None{}, nil
}

func (s *Server) captureStatus(ctx context.Context) api.CaptureStatus {
	cfg, spend := s.config.Load().Capture, model.Today()
	status := api.CaptureStatus{Mode: string(cfg.Effective()), Calls: spend.Calls, USD: spend.USD, DailyCalls: cfg.DailyCalls, DailyUSD: cfg.DailyUSD}
	var failure uint64
	s.ledger.Read(func(st *state.State) {
		status.Held = len(st.Held())
		for _, r := range st.Requests() {
			if failure = max(failure, r.Failure); r.Failures > 0 {
				status.Failed++
			} else {
				status.Pending++
			}
		}
	})
	if failure > 0 {
		e, _ := s.journal.Get(ctx, failure) // the count stands without its reason
		status.Error = e.Body.Reason
	}
	return status
}
