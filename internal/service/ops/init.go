package ops

import (
	"context"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

func (s *Server) startInit(ctx context.Context, c api.Caller) (events.Ref, error) {
	err := s.once(ctx, c, func(_ *state.State, cmd events.Command) (events.Event, error) {
		return cmd.Event(events.InitStarted), nil
	})
	run := events.Ref{ID: c.Request}
	s.ledger.Read(func(st *state.State) { run.Seq, _ = st.Outcome(c.Request) })
	return run, err
}
