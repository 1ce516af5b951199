package capture

import (
	"context"

	"daybook/internal/api"
	"daybook/internal/model"
	"daybook/projections/state"
)

// Status returns the mode, today's spend, and what is pending, failed or held.
func (r *Runner) Status(ctx context.Context) api.CaptureStatus {
	cfg, spend := r.Config.Load().Capture, model.Today()
	status := api.CaptureStatus{Mode: string(cfg.Effective()), Calls: spend.Calls, USD: spend.USD, DailyCalls: cfg.DailyCalls, DailyUSD: cfg.DailyUSD}
	r.Ledger.Read(func(s *state.State) { status.Held = len(s.Held()) })
	status.Waiting = r.accountObstacle(ctx)
	var latestFailure uint64
	for _, request := range r.openRequests() {
		latestFailure = max(latestFailure, request.Failure)
		if request.Failures > 0 {
			status.Failed++
		} else {
			status.Pending++
		}
	}
	if latestFailure > 0 {
		e, _ := r.Journal.Get(ctx, latestFailure) // the count stands without its reason
		status.Error = e.Body.Reason
	}
	return status
}
