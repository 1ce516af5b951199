package ops

import (
	"cmp"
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
		s.foresee(ctx, &d)
		if old := s.ledger.Memory(b.Proposal.Supersedes); old != nil {
			d.Supersedes = new(api.Name(old.Record))
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// foresee makes a draft say what accepting it would do now. One that offers a new memory may match an old one.
func (s *Server) foresee(ctx context.Context, d *api.HeldDraft) {
	s.ledger.Read(func(st *state.State) {
		batch, err := s.planAccept(ctx, d.Seq)(st, s.ledger.As(events.Actor{Kind: events.ActorUser}))
		if err != nil {
			d.Refusal = err.Error()
			return
		}
		e := batch[0]
		switch m := st.Memory(e.Key); {
		case e.Type == events.MemoryRejected:
			d.Refusal = e.Body.Reason
		case m == nil:
			d.ID = e.Body.Record.ID
		case e.Type == events.MemoryUpdated:
			d.Action, d.ID, d.Fields = "update", shownID(m.Record), events.Compare(m.Record, e.Body.Record)
		case !e.Type.IsRevision():
			d.Action, d.ID = "duplicate", shownID(m.Record)
		}
	})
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
		return s.settleDraft(ctx, st, cmd, r.Seq, r.Accept)
	})
	if err != nil {
		return api.Written{}, err
	}
	return s.outcome(ctx, r.Caller.Request)
}

// settleDraft returns the event that rejects the held draft at seq, or that proposes it again.
func (s *Server) settleDraft(ctx context.Context, st *state.State, cmd events.Command, seq uint64, accept bool) (events.Event, error) {
	waiting := st.Held()
	i := slices.IndexFunc(waiting, func(h state.Held) bool { return h.Ref.Seq == seq })
	if i < 0 {
		return events.Event{}, fmt.Errorf(`draft %d is not held; "daybook review" lists those that are`, seq)
	}
	cmd.Cause = waiting[i].Ref
	proposal, err := s.journal.Get(ctx, waiting[i].Proposal)
	if b := proposal.Body; err == nil && accept && b.Proposal != nil {
		d := events.Draft{Target: proposal.Key, Record: b.Record, Notes: b.Notes, Proposal: *b.Proposal, Reason: b.Reason}
		d.Proposal.Doubt, d.Proposal.AsOf, d.Proposal.Force, cmd.Origin = "", 0, true, b.Origin
		if m := st.Memory(cmp.Or(d.Target, d.Proposal.Supersedes)); m != nil && d.Proposal.Revision != 0 && m.Revision() != d.Proposal.Revision {
			return events.Event{}, fmt.Errorf(`%s has changed since this was drafted; reject the draft, and use "daybook edit %[1]s"`, m.Record.ID)
		}
		return cmd.Offer(d), nil
	}
	return cmd.Event(events.MemoryRejected), err
}
