package recall

import (
	"cmp"
	"context"
	"slices"
	"time"

	"daybook/events"
	"daybook/projections/state"
)

// A force is how binding a preference or constraint is.
type force int

const (
	optional force = iota // soft, of low severity, or no longer active
	usual
	binding // strong, or of high severity
)

func forceOf(r *events.Record) force {
	var grade string
	switch c := r.Content.(type) {
	case *events.Preference:
		grade = c.Strength
	case *events.Constraint:
		if c.Active {
			grade = c.Severity
		}
	}
	switch grade {
	case "strong", "high":
		return binding
	case "default", "medium":
		return usual
	}
	return optional
}

// briefing offers a new context where work on this branch stopped, and the rules that always hold.
func (r *Recaller) briefing(_ context.Context, o occasion) offer {
	here := r.checkout(o)
	r.stale.Visit(here.Worktree)
	branch, _ := here.Head()
	var hits []state.Hit
	r.ledger.Read(func(s *state.State) {
		// A resumed session knows better than its own summary where it stopped.
		if m := lastSession(s, o, branch); m != nil && (!o.Resumed || m.Notes.Session != o.Session) {
			hits = append(hits, state.Hit{Memory: m})
		}
		hits = append(hits, rules(s, o, binding)...)
	})
	intro := "This project's firmest constraints and preferences, from notes saved earlier."
	if len(hits) > 0 && hits[0].Record.Category == events.CategorySessionSummary {
		intro = "Where the last session stopped, and any firm constraints and preferences, from notes saved earlier."
	}
	return offer{intro: intro, cards: cardsOf(hits)}
}

// forSubagent offers the rules that a subagent cannot learn from its task.
func (r *Recaller) forSubagent(_ context.Context, o occasion) offer {
	var hits []state.Hit
	r.ledger.Read(func(s *state.State) { hits = rules(s, o, usual) })
	return offer{intro: "This project's standing constraints and preferences, from notes saved earlier.", cards: cardsOf(hits)}
}

// lastSession returns the latest summary from the branch, else the latest whose branch is not known.
func lastSession(s *state.State, o occasion, branch string) *events.Memory {
	for _, branch := range []string{branch, ""} {
		var summaries []*events.Memory
		for m := range s.In(events.CategorySessionSummary) {
			if m.Active() && o.cfg.Recalls(m) && m.Origin.Branch == branch {
				summaries = append(summaries, m)
			}
		}
		if len(summaries) > 0 {
			return slices.MinFunc(summaries, newestFirst)
		}
	}
	return nil
}

// rules returns the constraints and preferences of at least some force, the most binding first.
// The two kinds take turns, so that a budget never goes to one alone.
func rules(s *state.State, o occasion, least force) (hits []state.Hit) {
	for f := binding; f >= least; f-- {
		var kinds [2][]*events.Memory
		for i, category := range []events.Category{events.CategoryConstraint, events.CategoryPreference} {
			for m := range s.In(category) {
				if m.Active() && forceOf(m.Record) == f && o.cfg.Recalls(m) {
					kinds[i] = append(kinds[i], m)
				}
			}
			slices.SortFunc(kinds[i], newestFirst)
		}
		for turn := range max(len(kinds[0]), len(kinds[1])) {
			for _, kind := range kinds {
				if turn < len(kind) {
					hits = append(hits, state.Hit{Memory: kind[turn]})
				}
			}
		}
	}
	return hits
}

// newestFirst goes by the records' own times, since a whole store may be adopted in one moment.
func newestFirst(a, b *events.Memory) int {
	return cmp.Or(updated(b.Record).Compare(updated(a.Record)), cmp.Compare(b.Head.Seq, a.Head.Seq))
}

// updated returns the zero time for one that cannot be read.
func updated(r *events.Record) time.Time {
	t, _ := time.Parse(time.RFC3339, r.UpdatedAt)
	return t
}
