package secrets

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"daybook/events"
)

// A journal is immutable, so it may hold a secret that an earlier release did not know for one. The functions
// in this file hide such a secret from readers. They change nothing that is stored, and return their
// argument itself if it holds none.

// Memory returns m with the secrets of its record and its cues masked.
func Memory(m *events.Memory) *events.Memory {
	if len(recent.redact(unchanging{memoryTexts{m}})) == 0 {
		return m
	}
	masked := *m
	masked.Record, masked.Notes.Cues, masked.File, masked.CueSets = m.Record.Clone(), slices.Clone(m.Notes.Cues), nil, nil
	Redact(memoryTexts{&masked})
	masked.Record.ID = ID(m.Record.ID, m.Record.Title)
	return &masked
}

// Record returns r with its secrets masked.
func Record(r *events.Record) *events.Record { return Memory(&events.Memory{Record: r}).Record }

// AliasMark is part of each id that ID makes up.
const AliasMark = "redacted-"

// ID returns a memory's id, or an alias if the id was made from a secret in the title. An id is in lower case
// and has lost its punctuation, so no rule would find the secret there.
func ID(id, title string) string {
	public, _, _ := strings.Cut(Text(title), Mask)
	if public == title || strings.HasPrefix(title, public+Mask) {
		return id
	}
	// The letter keeps a title without Latin letters from being named after its hash.
	prefix := strings.TrimSuffix(slug(public+" x"), "x")
	whole := slug(title)
	if len(whole) <= len(prefix) || !strings.HasPrefix(id, whole[:min(len(whole), len(prefix)+4)]) {
		return id
	}
	return fmt.Sprintf("%.60s%s", prefix, aliasEnd(id))
}

// aliasEnd has two bytes of a hash. They tell aliases apart, and are too few to confirm a guess of the secret.
func aliasEnd(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s%x", AliasMark, sum[:2])
}

// InID reports whether a record's id was made from a secret in its title.
func InID(r *events.Record) bool { return ID(r.ID, r.Title) != r.ID }

// Among reports whether an id, or its alias, is among those that ID returned.
func Among(shown []string, id string) bool {
	return slices.ContainsFunc(shown, func(s string) bool {
		prefix, isAlias := strings.CutSuffix(s, aliasEnd(id))
		return s == id || isAlias && strings.HasPrefix(id, prefix)
	})
}

func slug(title string) string { return (&events.Record{Title: title}).TitleSlug() }

type memoryTexts struct{ *events.Memory }

func (m memoryTexts) Rewrite(change func(string) string) {
	m.Record.Rewrite(change)
	for i, cue := range m.Notes.Cues {
		if changed := change(cue); changed != cue {
			m.Notes.Cues[i] = changed
		}
	}
}
