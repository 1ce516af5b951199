package ops

import (
	"context"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

func (s *Server) review(ctx context.Context, _ api.None) (result api.Reviewed, err error) {
	result.Held, err = s.heldDrafts(ctx)
	if err == nil {
		result.Conflicts, err = s.conflicts(ctx)
	}
	return result, err
}

// heldDrafts describes the drafts that wait for a person, but for those that have been erased.
func (s *Server) heldDrafts(ctx context.Context) ([]api.HeldDraft, error) {
	var waiting []state.Held
	s.ledger.Read(func(st *state.State) { waiting = st.Held() })
	drafts := []api.HeldDraft{}
	for _, h := range waiting {
		proposal, err := s.journal.Get(ctx, h.Proposal)
		if err != nil {
			return nil, err
		}
		answer, err := s.journal.Get(ctx, h.Ref.Seq)
		if err != nil {
			return nil, err
		}
		b, target := proposal.Body, s.ledger.Memory(proposal.Key)
		if b.Proposal == nil || b.Record == nil && target == nil {
			continue
		}
		d := api.HeldDraft{
			Seq: h.Ref.Seq, Reason: answer.Body.Reason, Session: proposal.Actor.Session, Time: proposal.Time.String(),
			Evidence: append([]string{}, b.Proposal.Evidence...), Record: b.Record,
		}
		switch {
		case target == nil:
			d.Action, d.ID, d.Category, d.Title = "create", b.Record.Slug(1), b.Record.Category, b.Record.Title
		case b.Record == nil:
			d.Action, d.ID, d.Category, d.Title = "retire", target.Record.ID, target.Record.Category, target.Record.Title
		default:
			d.Action, d.ID, d.Category, d.Title = "update", target.Record.ID, b.Record.Category, b.Record.Title
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// resolveReview rejects a held draft, or proposes it again as the person's own.
func (s *Server) resolveReview(ctx context.Context, r api.ResolveReviewRequest) (api.Written, error) {
	if err := onlyPerson(r.Caller, "accept or reject what waits for review"); err != nil {
		return api.Written{}, err
	}
	if e, err := s.journal.Get(ctx, min(r.Seq, s.journal.Head().Seq)); err == nil && e.Seq == r.Seq && e.Type.IsRevision() {
		return s.reconcile(ctx, r, &e)
	}
	err := s.once(ctx, r.Caller, func(st *state.State, cmd events.Command) (events.Event, error) {
		waiting := st.Held()
		i := slices.IndexFunc(waiting, func(h state.Held) bool { return h.Ref.Seq == r.Seq })
		if i < 0 {
			return events.Event{}, fmt.Errorf(`draft %d is not held; "daybook review" lists those that are`, r.Seq)
		}
		cmd.Cause = waiting[i].Ref
		proposal, err := s.journal.Get(ctx, waiting[i].Proposal)
		if b := proposal.Body; err == nil && r.Accept && b.Proposal != nil {
			d := events.Draft{Target: proposal.Key, Record: b.Record, Notes: b.Notes, Proposal: *b.Proposal, Reason: b.Reason}
			d.Proposal.Doubt, d.Proposal.AsOf, d.Proposal.Force, cmd.Origin = "", 0, true, b.Origin
			if m := st.Memory(d.Target); m != nil && m.Revision() != d.Proposal.Revision {
				return events.Event{}, fmt.Errorf(`%s has changed since this was drafted; reject the draft, and use "daybook edit %[1]s"`, m.Record.ID)
			}
			return cmd.Offer(d), nil
		}
		return cmd.Event(events.MemoryRejected), err
	})
	if err != nil {
		return api.Written{}, err
	}
	return s.outcome(ctx, r.Caller.Request)
}
