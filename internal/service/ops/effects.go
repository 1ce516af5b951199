package ops

import (
	"maps"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// effectsOf describes a batch, and then the retirements with which enforce would follow it.
func (s *Server) effectsOf(st *state.State, cmd events.Command, batch []events.Event) []api.Effect {
	d := dryRun{state: st, changed: map[events.Key]*events.Memory{}, effects: []api.Effect{}}
	for _, e := range batch {
		d.apply(e)
	}
	cfg := s.config.Load()
	for _, category := range events.Categories() {
		limits := consumers.Limits{MaxRetained: cfg.Categories[category].MaxRetained, RetentionDays: cfg.Categories[category].RetentionDays}
		if cfg.Unreadable || !d.mayBreak(limits, category, cmd.Now) {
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
		if _, err := state.Expiry(effect.After, time.Local); err != nil {
			effect.Warning = (&events.FieldError{Field: "content.expires", Problem: "cannot be read, since " + err.Error()}).Error()
		}
		if effect.Before == nil {
			effect.Named = api.Name(effect.After)
		}
	}
	d.effects = append(d.effects, effect)
}

// mayBreak reports whether the events so far could give enforce work in a category.
func (d *dryRun) mayBreak(limits consumers.Limits, category events.Category, now events.Instant) bool {
	return slices.ContainsFunc(d.effects, func(e api.Effect) bool {
		return e.After != nil && e.Category == category && (limits.MaxRetained > 0 || state.Expired(e.After, now.Time().Local()))
	})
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
