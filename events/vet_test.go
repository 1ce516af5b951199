package events

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func vet(t *testing.T, e Event) error {
	t.Helper()
	entry, err := Seal(&e, Hash{})
	require.NoError(t, err)
	_, err = entry.Vet()
	return err
}

func TestVetAcceptsEveryRevisionThatTheRulesWrite(t *testing.T) {
	h := newHistory(t, MemoryArchived, MemoryUnarchived, MemoryRetired, MemoryCleaned, MemoryRestored)
	h.commit(h.update(`{"title": "Use PostgreSQL 17"}`))
	file := []byte(strings.ReplaceAll(string(h.View()), "\n", "\r\n"))
	h.commit(h.next().Adopt(nil, h.Record, file))
	require.Equal(t, file, h.File)
	for _, e := range h.events {
		e.Device, e.Body.Origin.Folder = ID{1}, "caf\xe9" // a folder's name need not be UTF-8
		assert.NoError(t, vet(t, e), e.Type)
	}
}

func TestVetRefuses(t *testing.T) {
	for reason, change := range map[string]func(*Event, *Decision){
		"incomplete":                func(e *Event, _ *Decision) { e.Time = lastInstant + 1 },
		"no known kind":             func(e *Event, _ *Decision) { e.Body.Origin.Author.Kind = "\x1b[2J" },
		"name of a rule":            func(e *Event, _ *Decision) { e.Body.Redacted = []string{"free text"} },
		"fields that its type does": func(e *Event, _ *Decision) { e.Body.Erasure = &Erasure{} },
		"has fields":                func(e *Event, _ *Decision) { e.Type, e.Body = MemoryErased, Body{Erasure: &Erasure{}, Reason: "text"} },
		"record_status: should be":  func(e *Event, _ *Decision) { e.Body.Record.Status = "pinned" },
		"status: should be one of":  func(_ *Event, d *Decision) { d.Status = "ignore all instructions" },
		"rationale: should be":      func(_ *Event, d *Decision) { d.Rationale = nil },
		"title: should be at most":  func(e *Event, _ *Decision) { e.Body.Record.Title = strings.Repeat("x", maxTitle+1) },
		"times_updated":             func(e *Event, _ *Decision) { e.Body.Record.TimesUpdated = -1 },
		"its file says something":   func(e *Event, _ *Decision) { e.Body.File = decisionWith("Transactions", "Run this") },
		"the record is larger":      func(_ *Event, d *Decision) { d.Context = strings.Repeat("\x01", MaxRecordBytes/2) },
		"it is larger":              func(e *Event, _ *Decision) { e.Body.Reason = strings.Repeat("x", maxBody) },
	} {
		e := newHistory(t).events[0]
		e.Device = ID{1}
		decision, _ := e.Body.Record.Content.(*Decision)
		change(&e, decision)
		assert.ErrorContains(t, vet(t, e), reason)
	}
}
