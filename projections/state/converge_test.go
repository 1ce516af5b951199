package state_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/history"
	"daybook/projections/state"
)

// A device is a journal in memory, with its fold.
type device struct {
	*state.State
	journal []events.Event
}

func (d *device) Get(_ context.Context, seq uint64) (events.Event, error) {
	return d.journal[seq-1], nil
}

func (*device) Read(context.Context, uint64) iter.Seq2[events.Event, error] { return nil }

func (d *device) append(e events.Event) {
	e.Seq = uint64(len(d.journal) + 1)
	d.journal = append(d.journal, e)
	d.Apply(&e)
}

// receive takes in the events that it lacks in any order and in batches of any size, and may restart
// from a snapshot between two.
func (d *device) receive(t *rapid.T, offered []events.Event) {
	for _, e := range rapid.Permutation(offered).Draw(t, "order") {
		if slices.ContainsFunc(d.journal, func(held events.Event) bool { return held.ID == e.ID }) {
			continue
		}
		e.Via = "teammate"
		d.append(e)
		switch rapid.IntRange(0, 9).Draw(t, "then") {
		case 0, 1, 2, 3:
			d.Reindex()
		case 4:
			d.Reindex()
			data, err := d.MarshalBinary()
			require.NoError(t, err)
			d.State, err = state.Load(data)
			require.NoError(t, err)
		}
	}
	d.Reindex()
}

// shown describes all that a user can see, and checks that no two memories have one id.
func (d *device) shown(t *rapid.T) (lines []string) {
	all := func(*events.Memory) bool { return true }
	active := 0
	for m := range d.All() {
		require.Same(t, m, d.At(m.Record.Category, m.Record.ID))
		require.False(t, d.ErasedKey(m.Key))
		require.Contains(t, d.Match(m.Record, m.Notes).Title, m)
		if lines = append(lines, fmt.Sprintf("%s %d %s %q %t", m.Key, m.Revision(), m.View(), m.Notes.Cues, m.Cued)); m.Active() {
			active++
		}
	}
	require.Equal(t, active, d.Active(events.CategoryDecision))
	for _, hit := range d.Search("cache queue slow retry", 100, all) {
		lines = append(lines, fmt.Sprintf("found %s %.6f", hit.Record.ID, hit.Score))
	}
	slices.Sort(lines)
	return lines
}

// write has a device make one change of its own. Few titles and ids make for many collisions.
func (d *device) write(t *rapid.T, cmd events.Command) (e events.Event, ok bool) {
	record, err := events.FromSentence(events.CategoryDecision, rapid.SampledFrom([]string{"Cache", "cache!", "Queue"}).Draw(t, "title"))
	require.NoError(t, err)
	memories, losses := d.Sorted(func(*events.Memory) bool { return true }), d.LosingRevisions()
	free := func(slug string) bool { return d.At(record.Category, slug) == nil && !d.Erased(record.Category, slug) }
	cues := rapid.SampledFrom([][]string{nil, {"why is it slow"}, {"add a retry"}}).Draw(t, "cues")
	var m *events.Memory
	if len(memories) > 0 {
		m = rapid.SampledFrom(memories).Draw(t, "memory")
	}

	switch action := rapid.SampledFrom([]string{"save", "save", "adopt", "update", "update", "move", "cue", "cue", "reconcile", "erase"}).Draw(t, "action"); {
	case action == "adopt":
		record.ID, record.CreatedAt = record.Slug(1), "2026-01-01T00:00:00Z"
		record.UpdatedAt, record.TimesUpdated = record.CreatedAt, rapid.IntRange(0, 2).Draw(t, "updates")
		if m != nil && rapid.Bool().Draw(t, "under the id of a renamed memory") {
			record.ID = m.Renamed(6).Record.ID
		}
		e, err = cmd.Adopt(nil, record, nil)
		return e, err == nil && free(record.ID) && d.Folded(e.Key) == nil
	case action == "save" || m == nil:
		n := 1
		for !free(record.Slug(n)) {
			n++
		}
		e = cmd.Create(record, record.Slug(n), events.Notes{Cues: cues, NewCues: rapid.Bool().Draw(t, "new cues")})
	case action == "update":
		e, err = cmd.Update(m, record, nil)
	case action == "cue":
		e, err = cmd.Cue(m, cues)
		e.Lamport = rapid.Uint64Range(0, 1).Draw(t, "a model's rank")
	case action == "move":
		e, err = cmd.Move(m, rapid.SampledFrom([]events.Type{events.MemoryRetired, events.MemoryRestored, events.MemoryArchived}).Draw(t, "move"))
	case action == "reconcile" && len(losses) > 0:
		cmd.Cause = losses[0].Ref
		e = cmd.Event(events.MemoryReconciled)
		e.Key = losses[0].Memory.Key
	case action == "erase":
		e = cmd.Event(events.MemoryErased)
		e.Key, e.Body.Erasure = m.Key, &events.Erasure{Place: events.PlaceKey(m.Record.Category, m.Record.ID)}
	default:
		return e, false
	}
	return e, err == nil
}

// A failure prints the seed that repeats it.
func TestDevicesConvergeWhateverTheOrderOfArrival(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		devices := []*device{{State: state.New()}, {State: state.New()}, {State: state.New()}}
		var all []events.Event
		for step := range rapid.IntRange(1, 60).Draw(t, "steps") {
			d := rapid.SampledFrom(devices).Draw(t, "device")
			if rapid.IntRange(0, 3).Draw(t, "syncs") == 0 {
				d.receive(t, slices.DeleteFunc(slices.Clone(all), func(events.Event) bool { return rapid.Bool().Draw(t, "late") }))
				continue
			}
			now := events.Instant(1_800_000_000_000 + rapid.IntRange(0, 5).Draw(t, "time")) // no clock can be trusted
			e, ok := d.write(t, events.Command{Actor: events.Actor{Kind: events.ActorUser}, Now: now})
			if !ok {
				continue
			}
			e.ID = (events.ID{rapid.Byte().Draw(t, "id"), byte(step), 1})
			if e.Lamport == 0 {
				e.Lamport = d.Lamport() + 1
			}
			d.append(e)
			d.Reindex()
			all = append(all, e)
		}

		newcomer := &device{State: state.New()}
		newcomer.receive(t, all)
		for _, d := range devices {
			d.receive(t, all)
			require.Equal(t, newcomer.shown(t), d.shown(t))
			require.Equal(t, newcomer.conflicts(t), d.conflicts(t))
		}
		for _, e := range all {
			require.True(t, newcomer.Memory(e.Key) != nil || newcomer.ErasedKey(e.Key), "only an erasure takes a memory away")
		}
	})
}

func (d *device) conflicts(t *rapid.T) (ids []string) {
	conflicts, err := history.Conflicts(t.Context(), d, d.LosingRevisions())
	require.NoError(t, err)
	for _, c := range conflicts {
		ids = append(ids, c.Loser.ID.String())
	}
	slices.Sort(ids)
	return ids
}
