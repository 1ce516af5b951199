package ops

import (
	"context"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// conflicts describes the changes that lost to concurrent ones.
func (s *Server) conflicts(ctx context.Context) ([]api.Conflict, error) {
	var losses []state.Loss
	s.ledger.Read(func(st *state.State) { losses = st.LosingRevisions() })
	found, err := history.Conflicts(ctx, s.journal, losses)
	conflicts := make([]api.Conflict, len(found))
	for i, c := range found {
		now, lost := c.Memory.Record, c.Loser.Body.Record
		conflicts[i] = api.Conflict{
			Seq: c.Loser.Seq, ID: now.ID, Category: now.Category, Title: now.Title,
			Author: c.Loser.Author(), Time: c.Loser.Time.String(), Record: lost, Fields: events.Compare(now, lost),
		}
	}
	return conflicts, err
}

// reconcile ends a conflict for the whole team, with or without the change that lost.
func (s *Server) reconcile(ctx context.Context, r api.ResolveReviewRequest, loser *events.Event) (api.Written, error) {
	cmd, err := s.command(r.Caller)
	if err != nil {
		return api.Written{}, err
	}
	cmd.Reason, cmd.Cause = secrets.Text(cmd.Reason), loser.Ref() // redacted before a rule cuts it short
	_, err = s.ledger.Write(ctx, func(st *state.State) ([]events.Event, error) {
		if _, done := st.Outcome(r.Caller.Request); done {
			return nil, nil
		}
		if !slices.ContainsFunc(st.LosingRevisions(), func(l state.Loss) bool { return l.Seq == r.Seq }) {
			return nil, fmt.Errorf(`event %d is in no conflict; "daybook review" lists those that are`, r.Seq)
		}
		batch := []events.Event{cmd.Event(events.MemoryReconciled)}
		batch[0].Key, batch[0].Body.Category = loser.Key, loser.Category()
		if r.Accept {
			revision, err := cmd.Prefer(st.Memory(loser.Key), loser)
			if err != nil {
				return nil, err
			}
			batch = slices.Insert(batch, 0, revision)
		}
		batch[0].ID = r.Caller.Request
		return batch, nil
	})
	if err != nil {
		return api.Written{}, err
	}
	return s.outcome(ctx, r.Caller.Request)
}
