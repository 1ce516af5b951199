//go:build unix

package soak

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/testing/hubtest"
	"daybook/internal/testing/sandbox"
)

var (
	teamKills = flag.Int("team-kills", 3, "how often to kill a device's service or a team's server")
	servers   = flag.Int("servers", 1, "how many servers the team has")
)

func TestMain(m *testing.M) {
	hubtest.Main()
	os.Exit(m.Run())
}

// A team is three devices that share one stream.
type team struct {
	t       *testing.T
	hub     hubtest.Hub
	devices []*soak
}

func TestSoakOfATeam(t *testing.T) {
	tm := newTeam(t)
	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	for i, d := range tm.devices {
		working.Go(func() { d.work(ctx, i, rand.New(rand.NewPCG(*seed, uint64(i)+1))) })
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for i := 0; i < *teamKills && !t.Failed(); i++ {
		tm.strike(i, random)
	}
	stop()
	working.Wait()
	require.False(t, t.Failed())

	for _, d := range slices.Concat(tm.devices, tm.devices) {
		d.must("wait")
		d.must("sync")
	}
	tm.check()
}

func newTeam(t *testing.T) *team {
	first := newSoak(t)
	first.addShared()
	tm := &team{t: t, devices: []*soak{first, newSoak(t), newSoak(t)}}
	var err error
	tm.hub, err = hubtest.Start(t.TempDir(), *servers, "")
	t.Cleanup(tm.hub.Kill)
	require.NoError(t, err)
	for i, d := range tm.devices {
		d.shared = first.shared
		d.locate()
		d.Run("daybook", "sync", "join", tm.hub.URL(), "--team", "soak", "--member", fmt.Sprint("member", i))
	}
	return tm
}

// strike kills a service, a server, or the service of a device that has just erased a memory, in turn.
func (tm *team) strike(n int, random *rand.Rand) {
	d := tm.devices[random.IntN(len(tm.devices))]
	d.awaitWrites(random)
	switch n % 3 {
	case 0:
		d.kill()
	case 1:
		tm.hub[random.IntN(len(tm.hub))].Kill()
		d.awaitWrites(random)
		if err := tm.hub.Revive(); err != nil {
			tm.t.Errorf("revive the server: %v", err)
		}
	case 2:
		erase := d.chore("erase", random)
		d.must("sync") // so that the team has the text
		d.must(erase...)
		d.kill()
	}
}

// check expects every device to hold what all of them acknowledged, and the same files.
func (tm *team) check() {
	var saved, erased []string
	changes := map[string]int{}
	for _, d := range tm.devices {
		saved, erased = append(saved, d.saved...), append(erased, d.erased...)
		for _, op := range d.history {
			in, out := op.Input.(request), op.Output.(response)
			if slices.Contains([]string{"updated", "retired", "restored"}, out.outcome) {
				changes[in.id]++
			}
		}
	}
	views := tm.devices[0].views()
	for _, d := range tm.devices {
		for _, id := range d.shared {
			assert.Equal(tm.t, 1+changes[id], sandbox.JSON[api.Shown](d.Sandbox, "show", id).Revision, "revisions of %s", id)
		}
		assert.Equal(tm.t, views, d.views())
		assert.Empty(tm.t, sandbox.JSON[api.TeamStatus](d.Sandbox, "sync", "status").SetAside)
		d.saved, d.erased = saved, erased
		d.checkStore()
	}
	tm.t.Logf("seed %d: %d servers, %d kills, %d saves, %d erasures, changes %v, %s",
		*seed, *servers, *teamKills, len(saved), len(erased), changes, time.Since(tm.devices[0].start).Round(time.Second))
}

// views returns the text of each memory's file.
func (s *soak) views() map[string]string {
	paths, err := fs.Glob(os.DirFS(s.Project), ".claude/memory/*/*")
	require.NoError(s.t, err)
	files := map[string]string{}
	for _, path := range paths {
		files[path] = s.Read(path)
	}
	return files
}
