//go:build unix

package soak

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/testing/sandbox"
)

var (
	kills   = flag.Int("kills", 6, "how often to kill the service")
	clients = flag.Int("clients", 8, "how many clients run at once")
	seed    = flag.Uint64("seed", 1, "chooses the operations and the moments of the kills")
)

const patience, poll = 3 * time.Minute, time.Millisecond

type soak struct {
	*sandbox.Sandbox
	t               *testing.T
	start           time.Time
	journal, backup string
	shared          []string // ids
	writes          atomic.Int64

	// Only the killer uses these.
	victims     map[int]bool
	erased      []string
	interrupted map[string]int // kills that fell while a chore was running

	mu      sync.Mutex
	history []porcupine.Operation
	saved   []string // titles
}

func (s *soak) note(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func newSoak(t *testing.T) *soak {
	return &soak{Sandbox: sandbox.New(t), t: t, start: time.Now(), victims: map[int]bool{}, interrupted: map[string]int{}}
}

// addShared writes the files of the memories that all clients change.
func (s *soak) addShared() {
	for i := range 8 {
		s.shared = append(s.shared, fmt.Sprint("shared-", i))
		s.Write(".claude/memory/tech-debt/"+s.shared[i]+".json", fmt.Sprintf(
			`{"title": %q, "content": {"status": "open", "priority": "low", "description": "d", "reason_deferred": "r"}}`, firstTitle))
	}
}

// locate starts the service, and asks it where the journal's copies are.
func (s *soak) locate() {
	status := sandbox.JSON[api.Status](s.Sandbox, "status")
	s.journal, s.backup = status.Journal.Dir, status.Journal.Backup
}

func TestSoak(t *testing.T) {
	s := newSoak(t)
	s.addShared()
	s.locate()

	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	for i := range *clients {
		working.Go(func() { s.work(ctx, i, rand.New(rand.NewPCG(*seed, uint64(i)+1))) })
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for i := 0; i < *kills && !t.Failed(); i++ {
		s.strike(i, random)
	}
	stop()
	working.Wait()
	require.False(t, t.Failed())

	settled := sandbox.JSON[api.WaitResult](s.Sandbox, "wait")
	for _, id := range s.shared {
		s.perform(0, request{command: "show", id: id})
	}
	assert.Equal(t, porcupine.Ok, porcupine.CheckOperationsTimeout(model, s.history, patience), "the history is not linearizable")
	s.checkStore()
	t.Logf("seed %d: %d clients, %d kills (during chores: %v), %d operations checked, %d saves, %d erasures, %d events, %s",
		*seed, *clients, len(s.victims), s.interrupted, len(s.history), len(s.saved), len(s.erased), settled.Seq, time.Since(s.start).Round(time.Second))
}

// strike lets some writes through and kills the service. Every other time, it is in a chore.
func (s *soak) strike(n int, random *rand.Rand) {
	s.awaitWrites(random)
	if n%2 == 0 {
		s.kill()
		return
	}
	name := chores[n/2%len(chores)]
	args, done := s.chore(name, random), make(chan struct{})
	go func() { s.must(args...); close(done) }()
	// The pause is the point: it spreads the kills over the steps of the chore.
	time.Sleep(time.Duration(random.Int64N(int64(800 * time.Millisecond))))
	select {
	case <-done:
	default:
		s.interrupted[name]++
	}
	s.kill()
	<-done
}

func (s *soak) awaitWrites(random *rand.Rand) {
	target := s.writes.Load() + 1 + random.Int64N(20)
	assert.Eventually(s.t, func() bool { return s.writes.Load() >= target || s.t.Failed() }, patience, poll)
}

func (s *soak) kill() {
	var pid int
	if assert.Eventually(s.t, func() bool {
		pid = client.ReadInfo(s.journal).PID
		return pid > 0 && !s.victims[pid]
	}, patience, poll) {
		s.victims[pid] = true
		assert.NoError(s.t, syscall.Kill(pid, syscall.SIGKILL), "the service had ended by itself")
	}
}

func (s *soak) checkStore() {
	var titles []string
	for _, r := range sandbox.JSON[[]*events.Record](s.Sandbox, "list", "--status", "all", "-c", "decision") {
		titles = append(titles, r.Title)
	}
	assert.ElementsMatch(s.t, s.saved, titles, "every acknowledged save exists exactly once")
	assert.Empty(s.t, s.Run("daybook", "--json", "audit", "--type", "duplicate"), "a save was applied twice")
	s.must("replay", "--check")
	s.must("verify")

	s.victims[client.ReadInfo(s.journal).PID] = true
	s.must("stop")
	for pid := range s.victims {
		assert.Eventually(s.t, func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }, patience, poll, "process %d is left", pid)
	}
	delete(s.victims, client.ReadInfo(s.journal).PID)
	assert.False(s.t, client.Running(s.journal))

	require.NoError(s.t, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text := path + s.Read(path)
			for _, word := range s.erased {
				if strings.Contains(text, word) {
					s.t.Errorf("%s still holds %s", path, word)
				}
			}
		}
		return err
	}))
}
