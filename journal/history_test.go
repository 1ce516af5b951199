package journal

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

// A reviser updates one memory with text that does not compress, and keeps what it wrote.
type reviser struct {
	t       *testing.T
	memory  *events.Memory
	written []events.Event
}

func noise() string {
	var text string
	for len(text) < 419 {
		text += rand.Text()
	}
	return text[:419]
}

func (r *reviser) base(*events.Event) uint64 {
	if r.memory == nil {
		return 0
	}
	return r.memory.Head.Seq
}

func (r *reviser) append(j *Journal, e events.Event) {
	j.ShareHistory(r.base)
	batch := []events.Event{e}
	require.NoError(r.t, j.Append(r.t.Context(), batch))
	r.memory, r.written = events.Apply(r.memory, &batch[0]), append(r.written, batch[0])
}

// next returns an update of m.
func (r *reviser) next(m *events.Memory) events.Event {
	wanted := m.Record.Clone()
	wanted.Content = &events.Decision{Status: "accepted", Context: noise(), Decision: "d", Rationale: []string{"r"}}
	e, err := events.Command{Now: m.Head.Time + 1000}.Update(m, wanted, nil)
	require.NoError(r.t, err)
	return e
}

// revised writes a memory and n updates of it. Every seventh has a file of its own.
func revised(t *testing.T, j *Journal, n int) *reviser {
	r := &reviser{t: t}
	record, err := events.FromSentence(events.CategoryDecision, "Use PostgreSQL")
	require.NoError(t, err)
	r.append(j, events.Command{Now: 1000}.Create(record, "use-postgresql", events.Notes{}))
	for i := range n {
		e := r.next(r.memory)
		if i%7 == 6 {
			e.Body.File = bytes.ReplaceAll(e.Body.Record.JSON(), []byte("\n"), []byte("\r\n"))
		}
		r.append(j, e)
	}
	return r
}

func readFrom(t *testing.T, j *Journal, from uint64) (all []events.Event) {
	for e, err := range j.Read(t.Context(), from) {
		require.NoError(t, err)
		all = append(all, e)
	}
	return all
}

// sent returns what a team would be sent, and what that opens to.
func sent(t *testing.T, j *Journal) (entries []events.Entry, opened []events.Event) {
	for entry, err := range j.Entries(t.Context(), 1) {
		require.NoError(t, err)
		e, err := entry.Open()
		require.NoError(t, err)
		e.Seq = uint64(len(opened) + 1)
		entries, opened = append(entries, entry), append(opened, e)
	}
	return entries, opened
}

func backupSize(t *testing.T, j *Journal) int64 {
	path, _ := j.Backup()
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Size()
}

func TestSharedHistoryIsReadBackExactlyInEveryWay(t *testing.T) {
	opts := scratch(t)
	var r *reviser
	with(t, opts, func(j *Journal) {
		r = revised(t, j, 60)
		older := r.memory
		r.append(j, r.next(r.memory))
		r.append(j, r.next(older)) // concurrent with the one before
		r.append(j, r.next(r.memory))
		assert.Less(t, backupSize(t, j), int64(len(r.written)*2500))
	})
	with(t, opts, func(j *Journal) {
		for _, want := range slices.Backward(r.written) {
			got, err := j.Get(t.Context(), want.Seq)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
		assert.Equal(t, r.written, readFrom(t, j, 1))
		assert.Equal(t, r.written[54:], readFrom(t, j, 55))
		_, opened := sent(t, j)
		assert.Equal(t, r.written, opened)
		assert.Empty(t, faults(t, j))
	})
}

func TestHistoryIsSharedAfterARefusedBatchAndARestart(t *testing.T) {
	opts := scratch(t)
	var r *reviser
	with(t, opts, func(j *Journal) {
		r = revised(t, j, 20)
		huge := events.Command{Reason: strings.Repeat("x", 16<<20)}.Event(events.FileQuarantined)
		require.ErrorContains(t, j.Append(t.Context(), []events.Event{r.next(r.memory), huge}), "larger than the limit")
		r.append(j, r.next(r.memory))
	})
	with(t, opts, func(j *Journal) {
		before := backupSize(t, j)
		r.append(j, r.next(r.memory))
		assert.Less(t, backupSize(t, j)-before, int64(2500))
		assert.Equal(t, r.written, readFrom(t, j, 1))
	})
}

func TestReceivedHistoryIsSharedInAnyOrder(t *testing.T) {
	var entries []events.Entry
	var batch []events.Event
	with(t, scratch(t), func(j *Journal) {
		revised(t, j, 60)
		entries, batch = sent(t, j)
	})
	slices.Reverse(entries[20:])
	slices.Reverse(batch[20:])
	with(t, scratch(t), func(j *Journal) {
		j.ShareHistory(func(*events.Event) uint64 { return 0 })
		require.NoError(t, j.Receive(t.Context(), entries, batch))
		assert.Less(t, backupSize(t, j), int64(len(batch)*3000))
		assert.Equal(t, batch, readFrom(t, j, 1))
		again, _ := sent(t, j)
		for i, entry := range again {
			assert.Equal(t, entries[i].Envelope, entry.Envelope)
			assert.Equal(t, entries[i].Body, entry.Body)
		}
	})
}

func TestALostRevisionCostsLaterOnesOnlyItsLineOfHistory(t *testing.T) {
	opts := scratch(t)
	var r *reviser
	var backup string
	var stored events.Entry
	with(t, opts, func(j *Journal) {
		r = revised(t, j, 7)
		backup, _ = j.Backup()
		stored, _ = j.stored(t.Context(), 4)
	})
	damage := func(path string) {
		data := read(t, path)
		data[bytes.Index(data, stored.Body)+len(stored.Body)/2] ^= 1
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}
	block := filepath.Join(opts.Dir, "store/jetstream/$G/streams/JOURNAL/msgs/1.blk")
	opts.Thorough = true
	damage(block)
	with(t, opts, func(j *Journal) { assert.Equal(t, r.written, readFrom(t, j, 1), "one copy repairs the other") })

	damage(block)
	damage(backup)
	want := r.memory.Record.Clone()
	want.Changes = slices.DeleteFunc(want.Changes, func(c events.Change) bool { return c.Date == r.written[3].Body.Record.UpdatedAt })
	for _, opts.Salvage = range []bool{false, true} {
		with(t, opts, func(j *Journal) {
			last, err := j.Get(t.Context(), 8)
			require.NoError(t, err)
			assert.Equal(t, want, last.Body.Record)
			assert.Nil(t, last.Body.File, "it spells the record with that line")
			assert.Equal(t, last, readFrom(t, j, 1)[7])
			_, opened := sent(t, j)
			assert.Equal(t, want, opened[7].Body.Record)
		})
	}
}

func TestErasureTakesTheChangesThatOtherEventsReferTo(t *testing.T) {
	opts := scratch(t)
	with(t, opts, func(j *Journal) {
		r := revised(t, j, 5)
		erasure := events.Command{}.Event(events.MemoryErased)
		erasure.Body.Erasure = new(events.Erasure)
		for _, e := range r.written {
			erasure.Body.Erasure.Events = append(erasure.Body.Erasure.Events, e.ID)
		}
		proposal := events.Command{}.Propose(r.memory.Record, events.Notes{}, events.Proposal{})
		require.NoError(t, j.Append(t.Context(), []events.Event{proposal, erasure}))
	})
	with(t, opts, func(j *Journal) {
		all := readFrom(t, j, 1)
		for _, e := range all[:6] {
			assert.True(t, e.Erased)
			assert.True(t, e.Type.IsRevision())
			entry, err := j.stored(t.Context(), e.Seq)
			require.NoError(t, err)
			assert.Empty(t, entry.Body)
		}
		assert.Empty(t, all[6].Body.Record.Changes)
		_, opened := sent(t, j)
		assert.Len(t, opened, len(all))
		assert.Empty(t, faults(t, j))
	})
}

func TestAReaderOfFormatOneIsToldToUpgrade(t *testing.T) {
	with(t, scratch(t), func(j *Journal) {
		revised(t, j, 2)
		entry, err := j.stored(t.Context(), 3)
		require.NoError(t, err)
		_, err = entry.Header()
		assert.ErrorIs(t, err, events.ErrNewerFormat)
	})
}
