package history_test

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"testing"

	"github.com/oklog/ulid/v2"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/history"
	"daybook/projections/state"
)

// A book is a run of events with its state.
type book struct {
	*state.State
	events []events.Event
}

func (b *book) Get(_ context.Context, seq uint64) (events.Event, error) { return b.events[seq-1], nil }

func (b *book) Read(_ context.Context, from uint64) iter.Seq2[events.Event, error] {
	return func(yield func(events.Event, error) bool) {
		for _, e := range b.events[from-1:] {
			if !yield(e, nil) {
				return
			}
		}
	}
}

func (b *book) add(e events.Event) {
	e.Seq = b.Seq() + 1
	e.Lamport = e.Seq
	if e.ID.IsZero() {
		e.ID = events.ID(ulid.Make())
	}
	b.events = append(b.events, e)
	b.Apply(&e)
}

// change makes a random change to m, if the write rules allow it.
func (b *book) change(t *rapid.T, cmd events.Command, key events.Key) {
	m := b.Memory(key)
	word, _ := json.Marshal(rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "word"))
	wanted, err := m.Record.Patched([]byte(rapid.SampledFrom([]string{
		`{"title":` + string(word) + `}`, `{"tags":[` + string(word) + `]}`, `{"related_files":[` + string(word) + `],"confidence":0.5}`,
		`{"content":{"consequences":[` + string(word) + `]}}`, `{"content":{"consequences":null},"confidence":null}`,
	}).Draw(t, "patch")))
	require.NoError(t, err)
	e, err := cmd.Update(m, wanted, func(string) bool { return false })
	if rapid.Bool().Draw(t, "move") {
		e, err = cmd.Move(m, rapid.SampledFrom([]events.Type{
			events.MemoryRetired, events.MemoryRestored, events.MemoryArchived, events.MemoryUnarchived,
		}).Draw(t, "type"))
	}
	if err == nil {
		b.add(e)
	}
}

// A crash may commit any prefix of an undo, and the client then sends the same request again.
func TestUndoingASessionRestoresWhatItFoundHoweverOftenItIsRetried(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		b := &book{State: state.New()}
		person, agent := events.Command{Now: 1000}, events.Command{Now: 2000, Actor: events.Actor{Session: "s"}}
		record, err := events.FromSentence(events.CategoryDecision, "Use PostgreSQL")
		require.NoError(rt, err)
		b.add(person.Create(record, "use-postgresql", events.Notes{}))
		key := b.events[0].Key
		for range rapid.IntRange(0, 4).Draw(rt, "before") {
			b.change(rt, person, key)
		}
		found := b.Memory(key).Record
		b.add(agent.Event(events.MemoryDuplicate))
		for range rapid.IntRange(0, 8).Draw(rt, "during") {
			b.change(rt, agent, key)
		}

		plan := func(request events.ID) []history.Step {
			targets, err := history.SessionTargets(t.Context(), b, "s")
			require.NoError(rt, err)
			steps, err := history.Plan(t.Context(), b, b.State, agent, request, targets)
			require.NoError(rt, err)
			return steps
		}
		request := events.ID(ulid.Make())
		first := plan(request)
		kept := rapid.IntRange(0, len(first)).Draw(rt, "committed before the crash")
		for _, step := range first[:kept] {
			b.add(step.Event)
		}
		second := plan(request)
		require.Len(rt, second, len(first))
		require.False(rt, slices.ContainsFunc(second[:kept], func(s history.Step) bool { return s.Seq == 0 }))
		for _, step := range second[kept:] {
			require.Zero(rt, step.Seq)
			b.add(step.Event)
		}

		require.Empty(rt, events.Compare(found, b.Memory(key).Record))
		require.Empty(rt, plan(events.ID(ulid.Make())))
	})
}

// This is the fate of every session's summary.
func TestAMemoryThatWasCleanedAwayDoesNotHoldUpItsSessionsUndo(t *testing.T) {
	b := &book{State: state.New()}
	agent, limits := events.Command{Now: 1000, Actor: events.Actor{Session: "s"}}, events.Command{Now: 2000}
	add := func(e events.Event, err error) {
		require.NoError(t, err)
		b.add(e)
	}
	for _, slug := range []string{"cleaned", "kept"} {
		record, err := events.FromSentence(events.CategoryDecision, slug)
		add(agent.Create(record, slug, events.Notes{}), err)
	}
	key := b.events[0].Key
	retitled := b.Memory(key).Record.Clone()
	retitled.Title = "Another title"
	add(agent.Update(b.Memory(key), retitled, nil))
	add(limits.Move(b.Memory(key), events.MemoryRetired))
	add(limits.Clean(b.Memory(key)))

	targets, err := history.SessionTargets(t.Context(), b, "s")
	require.NoError(t, err)
	steps, err := history.Plan(t.Context(), b, b.State, events.Command{Now: 3000}, events.ID(ulid.Make()), targets)
	require.NoError(t, err)
	require.Len(t, steps, 1)
	require.Equal(t, events.MemoryRetired, steps[0].Type)
	require.Equal(t, "kept", steps[0].Body.Record.ID)
}

func TestAnErasedMemoryHasNoPastAndNoUndo(t *testing.T) {
	b, cmd := &book{State: state.New()}, events.Command{Now: 1000, Actor: events.Actor{Session: "s"}}
	record, err := events.FromSentence(events.CategoryDecision, "Use PostgreSQL")
	require.NoError(t, err)
	b.add(cmd.Create(record, "use-postgresql", events.Notes{}))
	retired, err := cmd.Move(b.Memory(b.events[0].Key), events.MemoryRetired)
	require.NoError(t, err)
	b.add(retired)
	for i := range b.events {
		b.events[i].Body, b.events[i].Erased = events.Body{}, true
	}

	past, err := history.At(t.Context(), b, b.Memory(retired.Key), 1)
	require.NoError(t, err)
	require.Nil(t, past)
	_, err = history.EventTargets(t.Context(), b, 2)
	require.ErrorContains(t, err, "was erased")
	targets, err := history.SessionTargets(t.Context(), b, "s")
	require.NoError(t, err)
	require.Empty(t, targets)
}
