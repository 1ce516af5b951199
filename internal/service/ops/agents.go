package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/projections/agents"
	"daybook/projections/state"
)

func (s *Server) agents(ctx context.Context, r api.AgentsRequest) (agents.Summary, error) {
	if err := s.sessions.TrackMissed(ctx); err != nil {
		warn(ctx, "the latest runs are spooled, and not journaled yet: %v", err)
	}
	history, err := agents.Fold(s.journal.Select(ctx, events.AgentTypes()...))
	if err != nil {
		return agents.Summary{}, err
	}
	sessions := history.Sessions()
	switch {
	case slices.Contains(sessions, r.Session):
		sessions = []string{r.Session}
	case r.Session != "":
		sessions = nil
	case r.Limit > 0:
		sessions = sessions[:min(r.Limit, len(sessions))]
	}
	return history.Summarize(sessions, s.config.Load().Agents.Pipeline, clock.Now()), nil
}

func (s *Server) track(ctx context.Context, r api.TrackRequest) (api.Tracked, error) {
	if err := checkTrack(&r, s.config.Load()); err != nil {
		return api.Tracked{}, err
	}
	err := s.once(ctx, r.Caller, func(st *state.State, cmd events.Command) (events.Event, error) {
		cmd.Actor.Session = cmp.Or(cmd.Actor.Session, st.Agents().Current(cmd.Now))
		if r.Type != events.AgentLinked {
			return st.Agents().Record(cmd, r.Type, r.Run), nil
		}
		e := cmd.Event(r.Type)
		e.Body.Issue = r.Issue
		return e, nil
	})
	if err != nil {
		return api.Tracked{}, err
	}
	var seq uint64
	s.ledger.Read(func(st *state.State) { seq, _ = st.Outcome(r.Caller.Request) })
	e, err := s.journal.Get(ctx, seq)
	result := api.Tracked{Status: strings.TrimPrefix(string(e.Type), "agent."), Session: e.Actor.Session, Seq: seq}
	if e.Body.Run != nil {
		result.ID = cmp.Or(e.Cause, e.ID).String()
	}
	return result, err
}

// checkTrack runs in the service, so that nothing about the caller's process has a say in it.
func checkTrack(r *api.TrackRequest, cfg *config.Config) error {
	if session := r.Caller.Actor.Session; session != "" {
		if err := events.CheckSessionName(session); err != nil {
			return err
		}
	}
	switch r.Type {
	case events.AgentLinked:
		return events.CheckIssue(r.Issue)
	case events.AgentStarted, events.AgentCompleted, events.AgentFailed:
	default:
		return fmt.Errorf("bad request: %q cannot be recorded by hand", plain.Clip(string(r.Type), 40))
	}
	r.Run.ID, r.Run.At = "", 0
	if err := r.Run.Check(); err != nil {
		return err
	}
	switch roster := cfg.Agents.Roster; {
	case cfg.Unreadable || cfg.Agents.RosterInvalid:
		return errors.New(`agents.roster is unknown while the configuration has a fault; "daybook status" names it`)
	case len(roster) > 0 && !slices.Contains(roster, r.Run.Agent):
		return fmt.Errorf("unknown agent %q; agents.roster allows %s", r.Run.Agent, strings.Join(roster, ", "))
	}
	return nil
}
