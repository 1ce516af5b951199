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
	l.Add(idle, revision(0), Full)
	for i := range maxMemories + 1 {
		l.Add(busy, revision(i), Full)
		l.Add(Context{"busy", strconv.Itoa(i)}, revision(0), Full)
	}
	assert.Len(t, l.histories, maxContexts)
	assert.False(t, l.Of(idle).Has(revision(0), Full))
	assert.False(t, l.Of(busy).Has(revision(0), Full))
	assert.True(t, l.Of(busy).Has(revision(1), Full))
}

func TestTheLogSavesItselfAndSurvivesDamage(t *testing.T) {
	l, c := open(t), Context{Session: "s"}
	l.Add(c, revision(0), Full)
	require.Eventually(t, func() bool { return Open(l.path).Of(c).Has(revision(0), Full) }, time.Minute, 20*time.Millisecond)

	require.NoError(t, os.Truncate(l.path, 30))
	assert.False(t, Open(l.path).Of(c).Has(revision(0), Full))
}

func TestEventsWithoutASessionShareNoContext(t *testing.T) {
	l := open(t)
	l.Add(Context{}, revision(0), Full)
	assert.False(t, l.Of(Context{}).Has(revision(0), Full))
}

func TestAFormIncludesTheLesserOnes(t *testing.T) {
	l, c := open(t), Context{Session: "s"}
	l.Add(c, revision(0), Line)
	before := l.Of(c)
	l.Add(c, revision(0), Full)
	l.Add(Context{Session: "other"}, revision(0), Title)

	assert.True(t, before.Has(revision(0), Title))
	assert.False(t, before.Has(revision(0), Full))
	assert.True(t, l.Of(c).Has(revision(0), Full))
	assert.False(t, l.Of(c).Has(revision(0), Refusal))
	assert.Equal(t, 2, l.Counts()[revision(0).Head.ID], "a title in a list is no recall")
}
