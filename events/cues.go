package events

import (
	"crypto/sha256"
	"slices"
	"strings"
)

// MemoryCued gives a memory its cues. It is no revision: it changes no record, and it conflicts with nothing.
const MemoryCued Type = "memory.cued"

// A CueSet is the cues that one event gave to one wording of a memory.
type CueSet struct {
	Event   Revision `json:"event"`
	Wording Key      `json:"wording"`
	Cues    []string `json:"cues"` // none if the event was erased
}

// Wording stands for what the record says: its title and the free text of its content, apart from letter case,
// spacing and order. Status, tags, files and choices such as a severity play no part.
//
// Journals store it, so it must stay the same in every release.
func (r *Record) Wording() Key {
	var texts []string
	add := func(text *string) {
		if words := strings.Fields(strings.ToLower(*text)); len(words) > 0 {
			texts = append(texts, strings.Join(words, " "))
		}
	}
	add(&r.Title)
	visitTexts(r.Content.fields(), add)
	slices.Sort(texts)
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return Key(sum[:len(Key{})])
}

// Cue gives m cues for what it says now. It returns ErrUnchanged if there are none, or if m has these.
func (c Command) Cue(m *Memory, cues []string) (Event, error) {
	if len(cues) == 0 || m.Cued && slices.Equal(cues, m.Notes.Cues) {
		return Event{}, ErrUnchanged
	}
	e := c.Event(MemoryCued)
	e.Key, e.Body.Category = m.Key, m.Record.Category
	e.Body.Wording, e.Body.Notes.Cues = m.Record.Wording(), cues
	return e, nil
}

// noteCues adds the set that e gives, if any. A revision that only repeats its parent's cues gives none.
func (m *Memory) noteCues(e *Event) {
	set := CueSet{Event: e.revision(), Wording: e.Body.Wording, Cues: e.Body.Notes.Cues}
	if e.Type != MemoryCued {
		// An import always brings the item's own cues, also in journals that are older than the flag.
		if len(set.Cues) == 0 || !e.Body.Notes.NewCues && e.Author().Kind != ActorImport {
			return
		}
		set.Wording = e.Body.Record.Wording()
	}
	m.CueSets = append(slices.Clip(m.CueSets), set)
}

// chooseCues puts in force the highest-ranking set that was written for what m says. That depends only on
// which events m has, not on their order. Without such a set, the cues that its head repeats stay.
func (m *Memory) chooseCues() {
	m.Cued, m.Notes.NewCues = false, false
	if len(m.CueSets) == 0 {
		return
	}
	var best Revision
	wording := m.Record.Wording()
	for _, set := range m.CueSets {
		if set.Wording == wording && set.Event.after(best) {
			best, m.Notes.Cues, m.Cued = set.Event, set.Cues, true
		}
	}
}
