package ops

import (
	"cmp"
	"context"
	"errors"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// enforceNow applies the limits as the caller, who may have chosen tighter ones.
func (s *Server) enforceNow(ctx context.Context, r api.EnforceRequest) (api.Enforced, error) {
	cfg := s.ledger.Limits(ctx)
	counted, categories := cmp.Or(r.Category, events.CategorySessionSummary), events.Categories()
	if r.Category != "" || r.MaxRetained > 0 {
		categories = []events.Category{counted}
	}
	if cfg.Categories[counted] == nil {
		return api.Enforced{}, errors.New("bad request: unknown category")
	}
	result := api.Enforced{MaxRetained: cmp.Or(r.MaxRetained, cfg.Categories[counted].MaxRetained), DryRun: r.DryRun}
	var err error
	result.Retired, err = s.plan(ctx, r.Caller, r.DryRun, func(st *state.State, cmd events.Command) (plan []events.Event) {
		for _, category := range categories {
			limits := consumers.Limits{
				MaxRetained:   cmp.Or(r.MaxRetained, cfg.Categories[category].MaxRetained),
				RetentionDays: cfg.Categories[category].RetentionDays,
				MaxRetire:     r.MaxRetire,
			}
			retire := limits.Retire(st, cmd, category, s.sessions.Live)
			if plan = append(plan, retire...); category == counted {
				result.ActiveCount = st.Active(category) - len(retire)
			}
		}
		return plan
	})
	return result, err
}

func (s *Server) collect(ctx context.Context, r api.CollectRequest) (api.Cleaned, error) {
	result, grace := api.Cleaned{DryRun: r.DryRun}, s.ledger.Limits(ctx).GracePeriodDays
	var err error
	result.Cleaned, err = s.plan(ctx, r.Caller, r.DryRun, func(st *state.State, cmd events.Command) (plan []events.Event) {
		for _, category := range events.Categories() {
			plan = append(plan, consumers.Clean(st, cmd, category, grace)...)
		}
		waiting := st.Sorted(func(m *events.Memory) bool {
			return m.Record.Status == events.StatusRetired && !m.Cleaned() && st.Current(m) == nil
		})
		result.Waiting = len(waiting) - len(plan)
		return plan
	})
	return result, err
}

// plan commits what decide returns, unless this is a dry run, and lists the memories concerned.
func (s *Server) plan(ctx context.Context, c api.Caller, dryRun bool, decide func(*state.State, events.Command) []events.Event) ([]string, error) {
	if s.ledger.Limits(ctx).Unreadable {
		return nil, errors.New("the limits are unknown while the configuration cannot be read")
	}
	cmd, err := s.command(c)
	if err != nil {
		return nil, err
	}
	var plan []events.Event
	_, err = s.ledger.Write(ctx, func(st *state.State) ([]events.Event, error) {
		if plan = decide(st, cmd); dryRun {
			return nil, nil
		}
		return plan, nil
	})
	ids := make([]string, len(plan))
	for i, e := range plan {
		ids[i] = shownID(e.Body.Record)
	}
	return ids, err
}
