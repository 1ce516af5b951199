package consumers

import (
	"cmp"
	"errors"
	"slices"

	"daybook/events"
)

// imported answers the proposal of an imported item. An import may add a memory, and may change the one
// that came from the same item. It never undoes what anyone did here, however long ago.
//
// moved is the memory that came from the item when it had another name, or nil.
func (v verdict) imported(moved *events.Memory) events.Event {
	if m := cmp.Or(append(v.state.Match(v.record, v.notes).Source, moved)...); m != nil {
		return v.reimport(m, m.Origin.Author.Kind == events.ActorImport)
	}
	if m := v.state.Memory(events.KeyOf(v.record.Category, v.record.ID, v.record.CreatedAt)); m != nil && v.record.UpdatedAt != "" {
		return v.reimport(m, false) // it began here, or in a file that both projects adopted
	}

	matches := v.matches()
	if i := slices.IndexFunc(matches, func(m match) bool { return m.Record.Status == v.record.Status }); i >= 0 {
		m := matches[i]
		if m.rule == ruleSameSession {
			return v.refuse(events.MemoryRejected, m.Memory, m.rule, m.Record.ID+" already sums up that session")
		}
		return v.repeat(m.Memory, m.rule, !m.Cued)
	}
	for _, m := range matches {
		// A memory that was imported as retired was not rejected by anyone here, and its source may also hold
		// an active successor.
		if v.record.Status == events.StatusActive && m.Left.By != events.ActorImport {
			return v.leftAlone(m.Memory)
		}
	}
	if v.record.UpdatedAt == "" {
		v.record = v.record.Clone()
		v.record.UpdatedAt = v.record.CreatedAt
	}
	e := v.create() // without a search for similar ones, which review makes when it is asked
	// A teammate may have imported the item long ago and gone on from there, so it ranks as an adopted file does.
	e.Lamport = uint64(v.record.TimesUpdated) + 1
	if v.record.Status != events.StatusActive {
		e.Lamport++
	}
	return e
}

// reimport brings m up to date with the item that it came from, if only that item has written it.
func (v verdict) reimport(m *events.Memory, unedited bool) events.Event {
	v.cmd.Rule = ruleSameSource
	switch {
	case len(events.Compare(m.Record, v.record)) == 0:
		return v.repeat(m, ruleSameSource, v.bringsCues(m))
	case !m.Active() && (m.Left.By != events.ActorImport || v.record.Status == events.StatusActive):
		return v.leftAlone(m)
	case !unedited && len(v.notes.Cues) > 0 && !m.Cued && m.Record.Wording() == v.record.Wording():
		return v.repeat(m, ruleSameSource, true) // its tags or files stay as they are here
	case !unedited:
		return v.refuse(events.MemoryRejected, m, ruleStale, "it differs from "+m.Record.ID+", which was written or edited here and stays as it is")
	}

	var e events.Event
	var err error
	if v.record.UpdatedAt == "" {
		e, err = v.cmd.Update(m, v.record, func(string) bool { return true })
	} else {
		whole := *v.record
		whole.ID = m.Record.ID
		e, err = v.cmd.Adopt(m, &whole, nil)
	}
	switch {
	case errors.Is(err, events.ErrUnchanged):
		return v.repeat(m, ruleSameSource, v.bringsCues(m))
	case errors.Is(err, events.ErrStale):
		return v.refuse(events.MemoryRejected, m, ruleStale, "it is older than "+m.Record.ID)
	case err != nil:
		return v.refuse(events.MemoryRejected, m, ruleError, err.Error())
	}
	e.Body.Notes = v.notes
	return e
}

// bringsCues reports whether the item's cues should replace those of m, which came from it. They never replace
// cues that a person or an agent gave.
func (v verdict) bringsCues(m *events.Memory) bool {
	givenHere := func(set events.CueSet) bool {
		return set.Event.By == events.ActorUser || set.Event.By == events.ActorAgent
	}
	return !slices.Equal(m.Notes.Cues, v.notes.Cues) && (!m.Cued || !slices.ContainsFunc(m.CueSets, givenHere))
}

// leftAlone refuses an item that would bring back a retired or archived memory.
func (v verdict) leftAlone(m *events.Memory) events.Event {
	rule := ruleRetired
	if m.Record.Status == events.StatusArchived {
		rule = ruleArchived
	}
	return v.refuse(events.MemoryRejected, m, rule, m.Inactive().Error())
}
