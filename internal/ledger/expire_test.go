package ledger

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/projections/state"
)

func TestAPanicOfTheCallerLeavesNoLockTaken(t *testing.T) {
	l, closeAll := open(t, newProject(t))
	defer closeAll()
	for name, call := range map[string]func(){
		"Write": func() { _, _ = l.Write(t.Context(), func(*state.State) ([]events.Event, error) { panic("bug") }) },
		"Await": func() { _ = l.Await(t.Context(), func(*state.State) bool { panic("bug") }) },
		"Read":  func() { l.Read(func(*state.State) { panic("bug") }) },
	} {
		assert.PanicsWithValue(t, "bug", call, name)
		requireUnlocked(t, l)
	}
	_, err := l.Append(t.Context(), decision(t, l, "postgres"))
	require.NoError(t, err)
	assert.False(t, l.Broken())
}

func TestAPanicInTheFoldExpiresTheLedgerAndLosesNothing(t *testing.T) {
	p := newProject(t)
	l, closeAll := open(t, p)
	_, err := l.Append(t.Context(), decision(t, l, "postgres"))
	require.NoError(t, err)

	// The journal takes both events, and the fold then meets the second without its record.
	batch := []events.Event{decision(t, l, "redis"), decision(t, l, "kafka")}
	err = l.appendAndApply(batch, func() error {
		defer func() { batch[1].Body.Record = nil }()
		return l.journal.Append(t.Context(), batch)
	})
	require.ErrorIs(t, err, context.Canceled, "the client asks the next service")
	requireUnlocked(t, l)
	assert.True(t, l.Broken())
	select {
	case <-l.Expired():
	default:
		t.Error("the ledger has not expired")
	}
	_, err = l.Append(t.Context(), decision(t, l, "mysql"))
	require.ErrorIs(t, err, context.Canceled)
	closeAll()
	assert.NoFileExists(t, snapshotOf(p))

	_, found := session(t, p)
	assert.ElementsMatch(t, []string{"postgres 1", "redis 1", "kafka 1"}, found)
}

func requireUnlocked(t *testing.T, l *Ledger) {
	t.Helper()
	require.True(t, l.writing.TryLock(), "the write lock is free")
	l.writing.Unlock()
	require.True(t, l.mu.TryLock(), "the state's lock is free")
	l.mu.Unlock()
}
