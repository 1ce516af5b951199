package state

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"daybook/events"
)

// A trait is the hash of something that two memories of one category can have in common.
type trait [16]byte

func traitOf(category events.Category, kind string, parts ...string) trait {
	sum := sha256.Sum256([]byte(string(category) + "\x00" + kind + "\x00" + strings.Join(parts, "\x00")))
	return trait(sum[:len(trait{})])
}

// fold removes the differences that never change what a text says.
func fold(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " "), ".")
}

func titleTrait(r *events.Record) trait { return traitOf(r.Category, "title", fold(r.Title)) }

func contentTrait(r *events.Record) trait {
	var parts []string
	for _, section := range r.Sections() {
		parts = append(parts, "\x01"+section.Name)
		for _, line := range section.Lines {
			parts = append(parts, fold(line))
		}
	}
	return traitOf(r.Category, "content", parts...)
}

func traitsOf(r *events.Record, notes events.Notes) []trait {
	traits := []trait{titleTrait(r), contentTrait(r)}
	if notes.Session != "" {
		traits = append(traits, traitOf(r.Category, "session", notes.Session))
	}
	if notes.Source != "" {
		traits = append(traits, traitOf(r.Category, "source", notes.Source))
	}
	return traits
}

func (s *State) retrait(old, m *events.Memory) {
	if old != nil {
		for _, t := range traitsOf(old.Record, old.Notes) {
			s.traits[t] = slices.DeleteFunc(s.traits[t], func(key events.Key) bool { return key == old.Key })
			if len(s.traits[t]) == 0 {
				delete(s.traits, t)
			}
		}
	}
	if m != nil {
		for _, t := range traitsOf(m.Record, m.Notes) {
			s.traits[t] = append(s.traits[t], m.Key)
		}
	}
}

// Matches are the memories, in any status, that have something in common with a record of their
// category. Letter case and spacing do not count. Each list has the latest revised first.
type Matches struct {
	Title, Content, Session, Source []*events.Memory
}

// Match finds what r has in common with the memories.
func (s *State) Match(r *events.Record, notes events.Notes) Matches {
	with := func(t trait) []*events.Memory {
		var found []*events.Memory
		for _, key := range s.traits[t] {
			found = append(found, s.memories[key])
		}
		slices.SortFunc(found, func(a, b *events.Memory) int { return cmp.Compare(b.Head.Seq, a.Head.Seq) })
		return found
	}
	return Matches{
		Title:   with(titleTrait(r)),
		Content: with(contentTrait(r)),
		Session: with(traitOf(r.Category, "session", notes.Session)),
		Source:  with(traitOf(r.Category, "source", notes.Source)),
	}
}

// Claims tells whether decisions that are not applied yet could change the next one.
type Claims map[trait]bool

// Add claims all that a proposal and its answer touch. It reports false if any of that was claimed
// before, in which case the proposal has to be decided again on a newer state.
func (c Claims) Add(proposal, answer *events.Event) bool {
	var traits []trait
	for _, e := range []*events.Event{proposal, answer} {
		if r := e.Body.Record; r != nil {
			traits = append(append(traits, traitsOf(r, e.Body.Notes)...), traitOf(r.Category, "slug", r.Slug(1)))
		}
		if !e.Key.IsZero() {
			traits = append(traits, trait(e.Key))
		}
	}
	if session := Capped(answer); session != "" {
		traits = append(traits, traitOf("", "allowance", session))
	}
	if slices.ContainsFunc(traits, func(t trait) bool { return c[t] }) {
		return false
	}
	for _, t := range traits {
		c[t] = true
	}
	return true
}
