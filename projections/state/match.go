package state

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"daybook/events"
)

// A dedupKey is the hash of something that two memories of one category can have in common, such as a title.
type dedupKey [16]byte

func newDedupKey(category events.Category, kind string, parts ...string) dedupKey {
	sum := sha256.Sum256([]byte(string(category) + "\x00" + kind + "\x00" + strings.Join(parts, "\x00")))
	return dedupKey(sum[:len(dedupKey{})])
}

// normalize removes the differences that never change what a text says.
func normalize(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " "), ".")
}

func titleKey(r *events.Record) dedupKey { return newDedupKey(r.Category, "title", normalize(r.Title)) }

func contentKey(r *events.Record) dedupKey {
	var parts []string
	for _, section := range r.Sections() {
		parts = append(parts, "\x01"+section.Name)
		for _, line := range section.Lines {
			parts = append(parts, normalize(line))
		}
	}
	return newDedupKey(r.Category, "content", parts...)
}

func dedupKeysOf(r *events.Record, notes events.Notes) []dedupKey {
	dedupKeys := []dedupKey{titleKey(r), contentKey(r)}
	if notes.Session != "" {
		dedupKeys = append(dedupKeys, newDedupKey(r.Category, "session", notes.Session))
	}
	if notes.Source != "" {
		dedupKeys = append(dedupKeys, newDedupKey(r.Category, "source", notes.Source))
	}
	return dedupKeys
}

func (s *State) updateDedupKeys(old, m *events.Memory) {
	if old != nil {
		for _, t := range dedupKeysOf(old.Record, old.Notes) {
			s.dedupKeys[t] = slices.DeleteFunc(s.dedupKeys[t], func(key events.Key) bool { return key == old.Key })
			if len(s.dedupKeys[t]) == 0 {
				delete(s.dedupKeys, t)
			}
		}
	}
	if m != nil {
		for _, t := range dedupKeysOf(m.Record, m.Notes) {
			s.dedupKeys[t] = append(s.dedupKeys[t], m.Key)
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
	with := func(t dedupKey) []*events.Memory {
		var found []*events.Memory
		for _, key := range s.dedupKeys[t] {
			found = append(found, s.memories[key])
		}
		slices.SortFunc(found, func(a, b *events.Memory) int { return cmp.Compare(b.Head.Seq, a.Head.Seq) })
		return found
	}
	return Matches{
		Title:   with(titleKey(r)),
		Content: with(contentKey(r)),
		Session: with(newDedupKey(r.Category, "session", notes.Session)),
		Source:  with(newDedupKey(r.Category, "source", notes.Source)),
	}
}

// Claims lets dedup answer several proposals in one write. It records what the earlier answers touch, since
// the state does not show them yet.
type Claims map[trait]bool

// Add claims all that a proposal and its answer touch. It reports false if any of that was claimed
// before, in which case the proposal has to be decided again on a newer state.
func (c Claims) Add(proposal, answer *events.Event) bool {
	var dedupKeys []dedupKey
	for _, e := range []*events.Event{proposal, answer} {
		if r := e.Body.Record; r != nil {
			dedupKeys = append(append(dedupKeys, dedupKeysOf(r, e.Body.Notes)...), newDedupKey(r.Category, "slug", r.Slug(1)))
		}
		if !e.Key.IsZero() {
			dedupKeys = append(dedupKeys, dedupKey(e.Key))
		}
	}
	if p := proposal.Body.Proposal; p != nil && !p.Supersedes.IsZero() {
		dedupKeys = append(dedupKeys, dedupKey(p.Supersedes))
	}
	if session := Capped(answer); session != "" {
		dedupKeys = append(dedupKeys, newDedupKey("", "allowance", session))
	}
	if slices.ContainsFunc(dedupKeys, func(t dedupKey) bool { return c[t] }) {
		return false
	}
	for _, t := range dedupKeys {
		c[t] = true
	}
	return true
}
