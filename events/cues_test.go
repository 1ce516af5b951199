package events

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var requests = []string{"add a table for invoices", "could we use Mongo here"}

func newCuedHistory(t *testing.T) *history {
	h := newHistory(t)
	h.commit(h.next().Cue(h.Memory, requests))
	return h
}

func TestCuesAreNoRevision(t *testing.T) {
	h := newHistory(t)
	before := h.Memory
	assert.False(t, before.Cued, "the words that the first release drafted do not count")

	h.commit(h.next().Cue(h.Memory, requests))
	assert.True(t, h.Cued)
	assert.Equal(t, requests, h.Notes.Cues)
	assert.Equal(t, before.Head, h.Head)
	assert.Equal(t, before.Revisions, h.Revisions)
	assert.Same(t, before.Record, h.Record)
	assert.Equal(t, []string{"database"}, before.Notes.Cues, "a memory is immutable")

	_, err := h.next().Cue(h.Memory, requests)
	assert.ErrorIs(t, err, ErrUnchanged)
}

func TestCuesLastUntilTheWordingChanges(t *testing.T) {
	for patch, cued := range map[string]bool{
		`{"tags": ["sql"], "related_files": ["db.go"], "confidence": 0.5}`: true,
		`{"content": {"status": "deprecated"}}`:                            true,
		`{"title": "use  postgresql"}`:                                     true,
		`{"title": "Use SQLite"}`:                                          false,
		`{"content": {"rationale": ["Transactions", "Cost"]}}`:             false,
	} {
		h := newCuedHistory(t)
		h.commit(h.update(patch))
		assert.Equal(t, cued, h.Cued, patch)
		assert.Equal(t, requests, h.Notes.Cues, "earlier cues serve until there are new ones")
	}

	h := newCuedHistory(t)
	h.commit(h.next().Move(h.Memory, MemoryRetired))
	h.commit(h.next().Move(h.Memory, MemoryRestored))
	assert.True(t, h.Cued)
}

func TestUndoBringsBackTheCuesOfTheEarlierWording(t *testing.T) {
	for _, patch := range []string{`{"title": "Use SQLite"}`, `{"tags": ["sql"]}`} {
		h := newCuedHistory(t)
		before := h.Memory
		e, err := h.update(patch)
		e.Body.Notes = Notes{Cues: []string{"ship it as one file"}, NewCues: true}
		h.commit(e, err)
		require.Equal(t, e.Body.Notes.Cues, h.Notes.Cues)
		require.True(t, h.Cued)

		h.commit(h.next().Undo(h.Memory, before, h.Memory))
		assert.Equal(t, requests, h.Notes.Cues, patch)
		assert.True(t, h.Cued, patch)
	}
}

// The first release knows nothing of cue sets, so its revisions repeat whatever cues it had.
func TestARevisionThatRepeatsOldCuesDoesNotReplaceNewOnes(t *testing.T) {
	h := newCuedHistory(t)
	e, err := h.update(`{"tags": ["sql"]}`)
	e.Body.Notes.Cues = []string{"database"}
	h.commit(e, err)
	assert.Equal(t, requests, h.Notes.Cues)
}

func TestWordingIsStable(t *testing.T) {
	// printf 'orders span tables\0postgresql 16\0transactions\0use postgresql' | sha256sum
	assert.Equal(t, "2b74132f2fb434856bf376e478b61925", newHistory(t).Record.Wording().String())
}

func TestVetChecksCues(t *testing.T) {
	for problem, change := range map[string]func(*Body){
		"":                      func(*Body) {},
		"the limit is 12":       func(b *Body) { b.Notes.Cues = slices.Repeat(requests, 7) },
		"limit of 200":          func(b *Body) { b.Notes.Cues = []string{strings.Repeat("é", 201)} },
		"it is incomplete":      func(b *Body) { b.Notes.Cues = nil },
		"incomplete":            func(b *Body) { b.Wording = Key{} },
		"its type does not":     func(b *Body) { b.Notes.Source = "notes.md" },
		"fields that its type ": func(b *Body) { b.Capture = &Capture{USD: 1} },
	} {
		e := newCuedHistory(t).events[1]
		e.Device = ID{1}
		change(&e.Body)
		entry, err := Seal(&e, Hash{})
		require.NoError(t, err)
		if _, err = entry.Vet(); problem == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, problem)
		}
	}
}
