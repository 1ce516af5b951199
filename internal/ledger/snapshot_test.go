package ledger

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/journal"
	"daybook/projections/state"
)

func newProject(t *testing.T) project.Project {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	p, err := project.Find(t.TempDir())
	require.NoError(t, err)
	return p
}

func snapshotOf(p project.Project) string { return filepath.Join(p.JournalDir, cacheDir, snapshotFile) }

// open returns a ledger on a real journal, and a function that closes both.
func open(t *testing.T, p project.Project) (*Ledger, func()) {
	j, err := journal.Open(t.Context(), journal.Options{Dir: p.JournalDir, BackupDir: project.BackupDir()})
	require.NoError(t, err)
	l, err := Open(t.Context(), Options{
		Project: p, Journal: j, Snapshot: ReadSnapshot(p.JournalDir), Notices: notice.NewBoard(p.JournalDir, nil),
		Progress: func(string, int, int) {}, Log: slog.New(slog.DiscardHandler), Scrub: func() error { return nil },
	})
	require.NoError(t, err)
	return l, func() { l.Close(); j.Close() }
}

func decision(t *testing.T, l *Ledger, topic string) events.Event {
	r, err := events.FromSentence(events.CategoryDecision, "We keep "+topic)
	require.NoError(t, err)
	return l.As(events.Actor{Kind: events.ActorUser}).Create(r, topic, events.Notes{})
}

// session opens the ledger, creates a memory for each topic, and closes it. It returns how many events
// the snapshot spared it, and what a search then found.
func session(t *testing.T, p project.Project, topics ...string) (spared uint64, found []string) {
	l, closeAll := open(t, p)
	defer closeAll()
	spared = l.saved.seq

	for _, topic := range topics {
		_, err := l.Append(t.Context(), decision(t, l, topic))
		require.NoError(t, err)
	}
	drift, err := l.Check(t.Context())
	require.NoError(t, err)
	require.Empty(t, drift, "the state and the files are those of a fresh replay")
	l.Read(func(s *state.State) {
		for _, hit := range s.Search("keep", 10, (*events.Memory).Active) {
			found = append(found, fmt.Sprint(hit.Record.ID, " ", len(s.Match(hit.Record, events.Notes{}).Title)))
		}
	})
	return spared, found
}

func TestStartFoldsOnlyWhatFollowsTheSnapshot(t *testing.T) {
	p := newProject(t)
	session(t, p, "postgres", "redis")
	earlier, err := os.ReadFile(snapshotOf(p))
	require.NoError(t, err)
	spared, _ := session(t, p, "kafka")
	assert.EqualValues(t, 2, spared)

	// A crash leaves the snapshot of an earlier stop.
	require.NoError(t, os.WriteFile(snapshotOf(p), earlier, 0o600))
	spared, found := session(t, p)
	assert.EqualValues(t, 2, spared)
	assert.ElementsMatch(t, []string{"postgres 1", "redis 1", "kafka 1"}, found)
}

func TestBadSnapshotIsDiscardedAndRebuilt(t *testing.T) {
	other := newProject(t)
	session(t, other, "mysql")
	foreign, err := os.ReadFile(snapshotOf(other))
	require.NoError(t, err)

	for name, spoil := range map[string]func([]byte) []byte{
		"empty":              func([]byte) []byte { return nil },
		"cut short":          func(data []byte) []byte { return data[:len(data)/2] },
		"a flipped bit":      func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
		"of another journal": func([]byte) []byte { return foreign },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			session(t, p, "postgres", "redis")
			good, err := os.ReadFile(snapshotOf(p))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(snapshotOf(p), spoil(good), 0o600))

			spared, found := session(t, p)
			assert.Zero(t, spared)
			assert.ElementsMatch(t, []string{"postgres 1", "redis 1"}, found)
			spared, _ = session(t, p)
			assert.EqualValues(t, 2, spared)
		})
	}
}
