package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/projections/report"
	"daybook/projections/state"
)

func (s *Server) health(ctx context.Context, r api.HealthRequest) (report.Report, error) {
	const usualDays, mostDays = 7, 366
	days := cmp.Or(r.Days, usualDays)
	if days < 1 || days > mostDays {
		return report.Report{}, fmt.Errorf("a report covers 1 to %d days, not %d", mostDays, days)
	}
	fold := report.New(clock.Now().In(time.FixedZone("", r.Offset)), days)
	for _, e := range s.activity.Read(ctx, 0) {
		fold.Entry(&e)
	}
	for e, err := range s.journal.Select(ctx, report.EventTypes()...) {
		if err != nil {
			return report.Report{}, err
		}
		fold.Event(&e)
	}
	cfg := s.config.Load()
	mode := cfg.Capture.Effective()
	now := report.Project{Captures: mode == config.ModeBackground || mode == config.ModeReview}
	if kept := cfg.Logging.RetentionDays; kept > 0 {
		now.LogSince = events.At(clock.Now().UTC().AddDate(0, 0, -kept))
	}
	s.ledger.Read(func(st *state.State) { now.Memories = slices.Collect(st.All()) })
	return fold.Report(now), ctx.Err()
}
