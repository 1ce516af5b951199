package ops

import (
	"context"
	"fmt"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

func (s *Server) captureNow(ctx context.Context, r api.CaptureRequest) (api.Captured, error) {
	c, from := &s.capturing, s.journal.Head().Seq+1
	result := api.Captured{Captures: []api.CapturedStretch{}, Results: []string{}, DryRun: r.DryRun}
	cmd, err := s.command(r.Caller)
	if err != nil {
		return result, err
	}
	if !r.DryRun {
		if err := onlyPerson(r.Caller, "start a capture"); err != nil {
			return result, err
		}
		s.ledger.Read(func(st *state.State) {
			for _, open := range st.Requests() { // its own login may be what failed
				c.logins.Hold(open.Session, r.Login)
			}
		})
		if err := c.consumer.Work(ctx, true); err != nil {
			return result, err
		}
	}
	for _, path := range r.Transcripts {
		stretch, worth, err := c.watcher.Ask(ctx, cmd, r, path)
		if err != nil {
			return result, err
		}
		if worth {
			result.Captures, result.Calls = append(result.Captures, stretch), result.Calls+stretch.Calls
		}
	}
	if !r.DryRun {
		if err := s.catchUp(ctx, true); err != nil {
			return result, err
		}
	}
	for e, err := range s.journal.Read(ctx, from) {
		if err != nil {
			return result, err
		}
		if e.Type == events.CaptureCompleted || e.Type == events.CaptureFailed {
			result.Results = append(result.Results, fmt.Sprintf("session %s: %s", e.Actor.Session, e.Body.Reason))
		}
	}
	result.Status = s.captureStatus(ctx)
	return result, nil
}
