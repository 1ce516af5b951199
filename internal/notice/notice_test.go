package notice

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachMessageIsHandedOutOnce(t *testing.T) {
	b := NewBoard(t.TempDir(), nil)
	post := func() {
		b.Post("happened")
		b.Raise("fault", "lasting")
	}
	b.Post("happened")
	post()
	assert.Equal(t, []string{"happened"}, b.Take(1))
	assert.Equal(t, []string{"lasting"}, b.Take(9))
	post()
	assert.Equal(t, []string{"happened"}, b.Take(9))
	assert.Empty(t, b.Take(9))
}

func TestMessagesComeInTheOrderPosted(t *testing.T) {
	b := NewBoard(t.TempDir(), nil)
	var want []string
	for i := range 15 {
		news, fault := fmt.Sprint("news ", i), fmt.Sprint("fault ", i)
		b.Post(news)
		b.Raise(fault, fault)
		want = append(want, news, fault)
	}
	assert.Equal(t, want, append(b.Take(7), b.Take(99)...))
}

func TestAFaultIsToldWheneverItReturns(t *testing.T) {
	dir := t.TempDir()
	for range 3 {
		NewBoard(dir, nil).Raise("disk", "The disk is full.")
		assert.Equal(t, []string{"The disk is full."}, NewBoard(dir, nil).Take(9))
		NewBoard(dir, nil).Raise("disk", "The disk is still full.")
		assert.Empty(t, NewBoard(dir, nil).Take(9))
		NewBoard(dir, nil).Clear("disk")
	}
}

func TestAFaultThatIsGoneIsWithdrawn(t *testing.T) {
	b := NewBoard(t.TempDir(), nil)
	b.Raise("disk", "The disk is full.")
	b.Clear("disk")
	assert.Empty(t, b.Take(9))
}

func TestAGroupHasOnlyTheFaultsLastFound(t *testing.T) {
	b := NewBoard(t.TempDir(), nil)
	b.Raise("other:a", "other")
	b.RaiseOnly("config", []string{"a", "b"})
	assert.Equal(t, []string{"other", "a", "b"}, b.Take(9))
	b.RaiseOnly("config", []string{"b"})
	b.RaiseOnly("config", []string{"a", "b"})
	b.Raise("other:a", "other")
	assert.Equal(t, []string{"a"}, b.Take(9))
}

func TestMarkersAreBounded(t *testing.T) {
	b := NewBoard(t.TempDir(), nil)
	require.NoError(t, os.Mkdir(b.markers, 0o700))
	for i := range maxMarkers + 200 {
		path := filepath.Join(b.markers, digest(fmt.Sprint(i)))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	b.Raise("new", "new")
	markers, err := os.ReadDir(b.markers)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(markers), maxMarkers)
	first, err := b.First("new")
	require.NoError(t, err)
	assert.False(t, first, "the newest is remembered")
}

func TestAFaultThatCouldNotBeStoredIsLoggedAndToldLater(t *testing.T) {
	var log bytes.Buffer
	b := NewBoard(t.TempDir(), slog.New(slog.NewTextHandler(&log, nil)))
	require.NoError(t, os.WriteFile(b.waiting, nil, 0o600))
	b.Post("happened")
	b.Raise("fault", "lasting")
	assert.Contains(t, log.String(), "notice=happened")
	assert.Contains(t, log.String(), "notice=lasting")

	require.NoError(t, os.Remove(b.waiting))
	b.Raise("fault", "lasting")
	assert.Equal(t, []string{"lasting"}, b.Take(9))
}

func TestMessagesOfTheFirstReleaseAreDelivered(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "notices"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notices", "ffe1c5a09b7d3e42"), []byte("old"), 0o600))
	b := NewBoard(dir, nil)
	b.Post("new")
	assert.Equal(t, []string{"old", "new"}, b.Take(9))
}
