package injected

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

func revision(n int) *events.Memory {
	m := new(events.Memory)
	m.Head.ID = events.ID{1, byte(n), byte(n >> 8)}
	return m
}

func open(t *testing.T) *Log {
	l := Open(filepath.Join(t.TempDir(), "cache", "given"))
	t.Cleanup(l.Save)
	return l
}

func TestTheOldestIsForgottenPastTheBounds(t *testing.T) {
	l, busy, idle := open(t), Context{Session: "busy"}, Context{Session: "idle"}
	l.Add(idle, revision(0))
	for i := range maxMemories + 1 {
		l.Add(busy, revision(i))
		l.Add(Context{"busy", strconv.Itoa(i)}, revision(0))
	}
	assert.Len(t, l.histories, maxContexts)
	assert.False(t, l.Has(idle)(revision(0)))
	assert.False(t, l.Has(busy)(revision(0)))
	assert.True(t, l.Has(busy)(revision(1)))
}

func TestTheLogSavesItselfAndSurvivesDamage(t *testing.T) {
	l, c := open(t), Context{Session: "s"}
	l.Add(c, revision(0))
	require.Eventually(t, func() bool { return Open(l.path).Has(c)(revision(0)) }, time.Minute, 20*time.Millisecond)

	require.NoError(t, os.Truncate(l.path, 30))
	assert.False(t, Open(l.path).Has(c)(revision(0)))
}

func TestEventsWithoutASessionShareNoContext(t *testing.T) {
	l := open(t)
	l.Add(Context{}, revision(0))
	assert.False(t, l.Has(Context{})(revision(0)))
}
