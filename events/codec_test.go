package events

import (
	"crypto/sha256"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/pack"
)

func sealed(t testing.TB) (Event, Entry) {
	e := newHistory(t, MemoryRetired).events[1]
	e.Seq, e.Body.Salt = 0, []byte("sixteen bytes...")
	entry, err := Seal(&e, Hash{1})
	require.NoError(t, err)
	return e, entry
}

func decode(data []byte) (Event, error) {
	entry, err := ParseEntry(data)
	if err != nil {
		return Event{}, err
	}
	return entry.Open()
}

// The file is what the first release wrote. It must never be regenerated.
func TestFormatOneStaysReadable(t *testing.T) {
	want, _ := sealed(t)
	data, err := os.ReadFile("testdata/format1.msgpack")
	require.NoError(t, err)
	got, err := decode(data)
	require.NoError(t, err)
	want.Digest = got.Digest
	assert.Equal(t, want, got)
	sum := sha256.Sum256([]byte("decision\x00use-postgresql\x002026-03-01T12:00:00Z"))
	assert.Equal(t, Key(sum[:16]), got.Key)
}

func TestNoFlippedBitGoesUnnoticed(t *testing.T) {
	_, entry := sealed(t)
	data := entry.Bytes()
	for i := range data {
		data[i] ^= 1
		// The chain covers the previous hash, and only an erasure excuses a body that went missing.
		if e, err := decode(data); err == nil && !e.Erased {
			damaged, _ := ParseEntry(data)
			assert.NotEqual(t, entry.Prev(), damaged.Prev(), "byte %d", i)
		}
		data[i] ^= 1
	}
}

func TestErasedEntryKeepsItsHashAndNoText(t *testing.T) {
	want, entry := sealed(t)
	erased := Entry{Link: entry.Link, Envelope: entry.Envelope}
	got, err := decode(erased.Bytes())
	require.NoError(t, err)
	assert.Equal(t, Event{Envelope: want.Envelope, Erased: true}, got)
	assert.NotRegexp(t, "(?i)postgres", string(erased.Bytes()))
}

func TestLaterReleases(t *testing.T) {
	open := func(envelope any) error {
		data, err := pack.Marshal(envelope)
		require.NoError(t, err)
		_, err = decode(Entry{Envelope: data}.After(Hash{}).Bytes())
		return err
	}
	require.NoError(t, open(map[string]any{"format": 1, "id": ID{1}, "type": "memory.pinned", "unknown": []int{1}}))
	require.ErrorIs(t, open(map[string]any{"format": 2, "id": true}), ErrNewerFormat)
	require.ErrorIs(t, open(map[string]any{"format": 1}), ErrDamaged)
}

func TestRevisionWithAPathForItsIDIsDamage(t *testing.T) {
	e, _ := sealed(t)
	e.Body.Record.ID = "../x"
	entry, err := Seal(&e, Hash{})
	require.NoError(t, err)
	_, err = entry.Open()
	require.ErrorIs(t, err, ErrDamaged)
}

// The body gets a matching digest, or the fuzzer would never get past that check.
func FuzzEntry(f *testing.F) {
	e, entry := sealed(f)
	f.Add(entry.Body)
	f.Add(entry.Bytes())
	f.Add([]byte("\xdd\xff\xff\xff\xff"))
	broken := e
	broken.Body.Record = e.Body.Record.Clone()
	broken.Body.Record.Changes[0].OldValue = []byte("{")
	entry, err := Seal(&broken, Hash{})
	require.NoError(f, err)
	f.Add(entry.Body)

	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = decode(data)
		header := e.Envelope
		header.Digest = sha256.Sum256(data)
		envelope, err := pack.Marshal(header)
		require.NoError(t, err)
		got, err := Entry{Envelope: envelope, Body: data}.Open()
		if err != nil {
			require.ErrorIs(t, err, ErrDamaged)
		} else if !got.Erased {
			require.NotEmpty(t, Apply(nil, &got).Record.Clone().JSON())
		}
	})
}
