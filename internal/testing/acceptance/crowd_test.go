//go:build unix

package acceptance

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/testing/sandbox"
)

// statuses counts what became of writes, by their JSON.
func statuses(t *testing.T, results []sandbox.Result) map[string]int {
	counts := map[string]int{}
	for _, r := range results {
		var w api.Written
		if strings.Contains(r.Stderr, "revision conflict") && r.Code == 1 {
			w.Status = "conflict"
		} else {
			require.NoError(t, json.Unmarshal([]byte(r.Stdout), &w), r.Stderr)
		}
		counts[w.Status]++
	}
	return counts
}

func TestSavesSurviveKilledServices(t *testing.T) {
	const writers, kills = 32, 4
	s := newSandbox(t)
	var acknowledged atomic.Int32
	killing, stopKilling := context.WithCancel(t.Context())
	saved := make([][]string, writers)
	done := make(chan []sandbox.Result, 1)
	defer func() { stopKilling(); <-done }() // no writer may outlive a failed test
	go func() {
		defer close(done)
		done <- together(writers, func(i int) (r sandbox.Result) {
			for n := 0; r.Code == 0 && killing.Err() == nil; n++ {
				title := fmt.Sprintf("Fact %d of writer %d", n, i)
				r = s.Try("", "daybook", "save", "-c", "decision", title)
				saved[i] = append(saved[i], title)
				acknowledged.Add(1)
			}
			return r
		})
	}()

	// Only the holder of the lock names itself in the journal directory, so a second service would
	// show as a new name while the first still lives.
	for victim, killed := 0, 0; killed < kills; killed++ {
		require.Eventually(t, func() bool { return servicePID(s) != victim }, wait, poll)
		victim = servicePID(s)
		busy := acknowledged.Load() + int32(2*killed) // the first dies as soon as it listens
		assert.Eventually(t, func() bool { return acknowledged.Load() >= busy }, wait, poll)
		assert.True(t, client.Running(journalDir(s)))
		assert.Equal(t, victim, servicePID(s), "another service took the store")
		require.NoError(t, syscall.Kill(victim, syscall.SIGKILL))
	}
	stopKilling()

	var want, got []string
	for i, r := range <-done {
		require.Zero(t, r.Code, r.Stderr)
		want = append(want, saved[i]...)
	}
	last := waitForService(s)
	repairs := strings.Count(s.Run("daybook", "audit", "--type", "journal.repaired", "--json"), "\n") // A kill may tear a write.
	if !assert.EqualValues(t, 2*len(want)+repairs, last, "one proposal and one answer for each save") {
		t.Log(s.Run("daybook", "audit"))
	}
	for _, r := range list(s, "all") {
		got = append(got, r.Title)
	}
	assert.ElementsMatch(t, want, got)
	s.Run("daybook", "replay", "--check")
}

func TestSecondServiceIsRefused(t *testing.T) {
	s := newSandbox(t)
	waitForService(s)
	first := servicePID(s)
	for _, r := range together(4, func(int) sandbox.Result { return s.Try("", "daybook", "serve") }) {
		assert.Equal(t, 1, r.Code)
		assert.Contains(t, r.Stderr, fmt.Sprintf("already running (process %d", first))
	}
	assert.Equal(t, first, sandbox.JSON[api.Status](s, "status").Service.PID)
}

func TestOneOfManyUpdatesWins(t *testing.T) {
	s := newSandbox(t)
	id := save(s, "Use PostgreSQL").ID
	results := together(16, func(i int) sandbox.Result {
		return s.Try(fmt.Sprintf(`{"title": "Title %d"}`, i), "daybook", "--json", "update", id, "--if-revision", "1")
	})
	assert.Equal(t, map[string]int{"updated": 1, "conflict": 15}, statuses(t, results))
	shown := sandbox.JSON[api.Shown](s, "show", id)
	assert.Equal(t, 2, shown.Revision)
	for i, r := range results {
		assert.Equal(t, r.Code == 0, shown.Record.Title == fmt.Sprintf("Title %d", i))
	}
}

func TestIdenticalSavesMakeOneMemory(t *testing.T) {
	s := newSandbox(t)
	results := together(16, func(int) sandbox.Result {
		return s.Try("", "daybook", "--json", "save", "-c", "decision", "Use PostgreSQL")
	})
	assert.Equal(t, map[string]int{"created": 1, "duplicate": 15}, statuses(t, results))
	assert.Len(t, list(s, "all"), 1)
}
