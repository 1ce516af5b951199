package ops

import (
	"context"
	"errors"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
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
		if err == nil {
			effects = s.effectsOf(st, cmd, batch)
		}
	})
	if errors.Is(err, events.ErrUnchanged) {
		return []api.Effect{}, nil
	}
	return effects, err
}

func (s *Server) planOf(ctx context.Context, r api.EffectsRequest) (api.Caller, plan, error) {
	switch {
	case r.Save != nil:
		return r.Save.Caller, s.planSave(*r.Save), nil
	case r.Move != nil:
		m, err := s.ledger.Resolve(r.Move.ID)
		return r.Move.Caller, planMove(m, r.Move.Type), err
	case r.Accept != nil:
		return r.Accept.Caller, s.planAccept(ctx, r.Accept.Seq), nil
	case r.Undo != nil:
		targets, err := s.undoTargets(ctx, *r.Undo) // It may read the whole journal, so it holds no lock.
		return r.Undo.Caller, s.planUndo(ctx, r.Undo.Caller.Request, targets), err
	}
	return api.Caller{}, nil, errors.New("bad request: it holds no write")
}

func (s *Server) planSave(r api.SaveRequest) plan {
	return func(st *state.State, cmd events.Command) ([]events.Event, error) {
		record, _, err := recordOf(r)
		if err != nil {
			return nil, err
		}
		proposal := cmd.Propose(record, events.Notes{}, events.Proposal{Force: r.Force, Sentence: r.Record == nil})
		return []events.Event{s.answerTo(st, &proposal)}, nil
	}
}

func planMove(m *events.Memory, t events.Type) plan {
	return func(_ *state.State, cmd events.Command) ([]events.Event, error) {
		e, err := cmd.Move(m, t)
		return []events.Event{e}, err
	}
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
			return []events.Event{s.answerTo(st, &proposal)}, nil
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
func (s *Server) answerTo(st *state.State, proposal *events.Event) events.Event {
	return consumers.Dedup{Ledger: s.consumerLedger()}.Answer(st, proposal)
}

// effectsOf describes a batch, and then the retirements with which enforce would follow it.
func (s *Server) effectsOf(st *state.State, cmd events.Command, batch []events.Event) []api.Effect {
	d := dryRun{state: st, changed: map[events.Key]*events.Memory{}, effects: []api.Effect{}}
	for _, e := range batch {
		d.apply(e)
	}
	cfg := s.config.Load()
	for _, category := range events.Categories() {
		limits := consumers.Limits{MaxRetained: cfg.Categories[category].MaxRetained, RetentionDays: cfg.Categories[category].RetentionDays}
		if limits.MaxRetained == 0 || cfg.Unreadable || !d.touches(category) {
			continue
		}
		for _, e := range limits.Retire(d.stateOf(category), cmd, category, s.sessions.Live) {
			d.apply(e)
		}
	}
	return d.effects
}

// A dryRun applies events to copies of a state's memories.
type dryRun struct {
	state   *state.State
	changed map[events.Key]*events.Memory
	effects []api.Effect
}

func (d *dryRun) apply(e events.Event) {
	m := d.changed[e.Key]
	effect := api.Effect{Type: e.Type, Rule: e.Body.Rule, Reason: e.Body.Reason}
	if stored := d.state.Memory(e.Key); stored != nil {
		effect.Revision = stored.Revision()
		if m == nil {
			m = stored
		}
		effect.Named, effect.Before = api.Name(m.Record), m.Record
	}
	if e.Type.IsRevision() {
		place := uint64(len(d.effects) + 1)
		e.Seq, e.Lamport = d.state.Seq()+place, d.state.Lamport()+place
		d.changed[e.Key], effect.After = events.Apply(m, &e), e.Body.Record
		if effect.Before == nil {
			effect.Named = api.Name(effect.After)
		}
	}
	d.effects = append(d.effects, effect)
}

func (d *dryRun) touches(category events.Category) bool {
	return slices.ContainsFunc(d.effects, func(e api.Effect) bool { return e.After != nil && e.Category == category })
}

// stateOf returns a state with the active memories that a category would have.
func (d *dryRun) stateOf(category events.Category) *state.State {
	all := map[events.Key]*events.Memory{}
	for m := range d.state.In(category) {
		all[m.Key] = m
	}
	maps.Copy(all, d.changed)
	maps.DeleteFunc(all, func(_ events.Key, m *events.Memory) bool { return !m.Active() })
	return state.Of(d.state.Seq(), slices.Collect(maps.Values(all)))
}
