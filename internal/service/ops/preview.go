package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
	"daybook/internal/secrets"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// A plan decides on the events of a write by the write's own rules.
type plan func(*state.State, events.Command) ([]events.Event, error)

func (s *Server) preview(ctx context.Context, r api.EffectsRequest) (effects []api.Effect, err error) {
	caller, decide, err := s.planOf(ctx, r)
	if err != nil {
		return nil, err
	}
	cmd, err := s.command(caller)
	if err != nil {
		return nil, err
	}
	s.ledger.Read(func(st *state.State) {
		var batch []events.Event
		batch, err = decide(st, cmd)
		err = cmp.Or(err, s.ledger.CheckRevisions(batch))
		if err == nil {
			effects = s.effectsOf(st, cmd, batch)
		}
	})
	if errors.Is(err, events.ErrUnchanged) {
		return []api.Effect{}, nil
	}
	return effects, err
}

// planOf does whatever must hold no lock, such as reading the whole journal or the worktree.
func (s *Server) planOf(ctx context.Context, r api.EffectsRequest) (api.Caller, plan, error) {
	switch {
	case r.Save != nil:
		decide, err := s.planSave(ctx, *r.Save)
		return r.Save.Caller, decide, err
	case r.Edit != nil:
		m, err := s.ledger.ResolveFresh(ctx, r.Edit.ID)
		return r.Edit.Caller, planFor(editing(r.Edit.Patch), m), err
	case r.Move != nil:
		m, err := s.ledger.ResolveFresh(ctx, r.Move.ID)
		return r.Move.Caller, planFor(moving(r.Move.Type), m), err
	case r.Supersede != nil:
		pair, err := s.resolveBoth(ctx, r.Supersede.Old, r.Supersede.New)
		return r.Supersede.Caller, planFor(superseding, pair...), err
	case r.KeepBoth != nil:
		pair, err := s.resolveBoth(ctx, r.KeepBoth.IDs[0], r.KeepBoth.IDs[1])
		return r.KeepBoth.Caller, planFor(keeping(r.KeepBoth.Caller.Request), pair...), err
	case r.Confirm != nil:
		decide, err := s.planConfirm(ctx, *r.Confirm)
		return r.Confirm.Caller, decide, err
	case r.Accept != nil:
		return r.Accept.Caller, s.planAccept(ctx, r.Accept.Seq), nil
	case r.Undo != nil:
		scope, err := s.undoScope(ctx, *r.Undo)
		return r.Undo.Caller, s.planUndo(ctx, r.Undo.Caller.Request, scope.Targets), err
	}
	return api.Caller{}, nil, errors.New("bad request: it holds no write")
}

func planFor(rule memoryRule, memories ...*events.Memory) plan {
	return func(st *state.State, cmd events.Command) ([]events.Event, error) { return rule(st, cmd, memories) }
}

func editing(patch []byte) memoryRule {
	return func(_ *state.State, cmd events.Command, memories []*events.Memory) ([]events.Event, error) {
		wanted, err := memories[0].Record.Patched(patch)
		if err != nil {
			return nil, err
		}
		secrets.Redact(wanted)
		e, err := cmd.Edit(memories[0], wanted)
		return []events.Event{e}, err
	}
}

func moving(t events.Type) memoryRule {
	return func(_ *state.State, cmd events.Command, memories []*events.Memory) ([]events.Event, error) {
		e, err := cmd.Move(memories[0], t)
		return []events.Event{e}, err
	}
}

func (s *Server) planSave(ctx context.Context, r api.SaveRequest) (plan, error) {
	record, _, err := recordOf(r)
	if err != nil {
		return nil, err
	}
	proposal, err := s.proposalOf(ctx, r, record.Category)
	return func(st *state.State, cmd events.Command) ([]events.Event, error) {
		return s.answerTo(st, cmd.Propose(record, events.Notes{}, proposal))
	}, err
}

func (s *Server) planConfirm(ctx context.Context, r api.ConfirmRequest) (plan, error) {
	m, err := s.ledger.ResolveFresh(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	var gone []string
	if !r.KeepFiles {
		gone = s.stale.Gone(r.Caller.Worktree, m)
	}
	return planFor(confirming(r.Caller.Request, gone), m), nil
}

func (s *Server) planUndo(ctx context.Context, request events.ID, targets history.Targets) plan {
	return func(st *state.State, cmd events.Command) (batch []events.Event, err error) {
		steps, err := history.Plan(ctx, s.journal, st, cmd, request, targets)
		for _, step := range steps {
			batch = append(batch, step.Event)
		}
		return batch, err
	}
}

// planAccept takes the number of a held draft, or of the revision that lost a conflict.
func (s *Server) planAccept(ctx context.Context, seq uint64) plan {
	return func(st *state.State, cmd events.Command) ([]events.Event, error) {
		if !slices.ContainsFunc(st.LosingRevisions(), func(l state.Loss) bool { return l.Seq == seq }) {
			proposal, err := s.settleDraft(ctx, st, cmd, seq, true)
			if err != nil {
				return nil, err
			}
			return s.answerTo(st, proposal)
		}
		loser, err := s.journal.Get(ctx, seq)
		if err != nil {
			return nil, err
		}
		e, err := cmd.Prefer(st.Memory(loser.Key), &loser)
		return []events.Event{e}, err
	}
}

// answerTo returns what dedup would make of a proposal.
func (s *Server) answerTo(st *state.State, proposal events.Event) ([]events.Event, error) {
	return consumers.Dedup{Ledger: s.consumerLedger()}.Answer(st, &proposal)
}
