package recall

import (
	"slices"

	"daybook/events"
	"daybook/internal/recall/injected"
	"daybook/projections/state"
)

// personalNote ends a page that has a personal memory.
const personalNote = "What is marked personal is the user's, for all their projects; daybook's tools reach it with scope \"user\". " +
	"Where a rule of this project differs, the project's rule wins.\n"

// readBoth calls use with the project's memories, and then with the personal ones if there are any.
func (r *Recaller) readBoth(use func(*state.State)) {
	r.ledger.Read(use)
	r.personal.Read(use)
}

// readHome calls use with the memories that m is among.
func (r *Recaller) readHome(m *events.Memory, use func(*state.State)) {
	if m.Personal {
		r.personal.Read(use)
	} else {
		r.ledger.Read(use)
	}
}

// memory returns the memory with a key, or nil. One that was moved has that key in both stores, and is active in one.
func (r *Recaller) memory(key events.Key) (found *events.Memory) {
	r.readBoth(func(s *state.State) {
		if m := s.Memory(key); m != nil && (found == nil || !found.Active()) {
			found = m
		}
	})
	return found
}

// withoutOverridden drops the personal memories for which the project has one of the same title or content.
func (r *Recaller) withoutOverridden(found offer, keep state.Filter) offer {
	overridden := func(m *events.Memory) (is bool) {
		if m.Personal {
			r.ledger.Read(func(s *state.State) {
				same := s.Match(m.Record, events.Notes{})
				is = slices.ContainsFunc(slices.Concat(same.Title, same.Content), keep)
			})
		}
		return is
	}
	found.items = slices.DeleteFunc(found.items, func(it item) bool { return overridden(it.Memory) })
	found.index = slices.DeleteFunc(found.index, overridden)
	return found
}

// yieldToProject keeps the personal rules among the items for a command from stopping it, if a rule of the project
// names that command too.
func yieldToProject(items []item) {
	if !slices.ContainsFunc(items, func(it item) bool { return !it.Personal && it.form >= injected.Full }) {
		return
	}
	for i, it := range items {
		if it.Personal {
			items[i].form = min(it.form, injected.Full)
		}
	}
}

func isPersonal(m *events.Memory) bool { return m.Personal }

func hasPersonal(items []item) bool {
	return slices.ContainsFunc(items, func(it item) bool { return it.Personal })
}

// scope is the word that marks a personal memory, and "" for one of the project.
func (it item) scope() string {
	if it.Personal {
		return "personal"
	}
	return ""
}
