package team_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
	"daybook/projections/audit"
)

func TestThreeDevicesConvergeWhileTheLeaderIsKilled(t *testing.T) {
	h := startHub(t, 3, "")
	ann, bob, cyd := h.member("Ann"), h.member("Bob"), h.member("Cyd")
	assert.Equal(t, 3, h.stream().CachedInfo().Config.Replicas)
	disputed, doomed := ann.save("decision", "Deploy on Mondays"), ann.save("runbook", "Restart the queue")
	converge(ann, bob, cyd)

	cyd.setOffline(true)
	cyd.retitle(disputed, "Deploy on Fridays")
	cyd.do("retire", doomed, "--reason", "the queue is gone")
	assert.Contains(t, cyd.fails("sync"), "cannot reach")
	assert.Equal(t, 2, cyd.status().Unpushed)
	ann.retitle(disputed, "Deploy on Tuesdays")

	const each, killAt = 12, 4
	var acknowledged []string
	var writers, halfway sync.WaitGroup
	for who, d := range map[string]*device{"ann": ann, "bob": bob, "cyd": cyd} {
		titles := make([]string, each)
		for i := range titles {
			titles[i] = fmt.Sprintf("Service %s%d keeps its own schema", who, i)
		}
		acknowledged = append(acknowledged, titles...)
		halfway.Add(1)
		writers.Go(func() {
			for i, title := range titles {
				if i == killAt {
					halfway.Done()
				}
				assert.Zero(t, d.Try("", "daybook", "save", "-c", "constraint", title).Code)
			}
		})
	}
	leader := h.leader()
	halfway.Wait()
	leader.Kill()
	writers.Wait()

	converge(ann, bob, cyd) // on two nodes
	require.NoError(t, h.Revive())
	h.leader().Kill()
	newcomer := h.member("Dee") // who has only the hub to learn from
	converge(newcomer, ann, bob, cyd)
	assert.Subset(t, newcomer.titles(), acknowledged)
	assert.Len(t, newcomer.titles(), len(acknowledged)+2)
	sent := h.text()
	for _, title := range acknowledged {
		assert.Equal(t, 2, strings.Count(sent, title), "it was sent once, as a title and as a rule: %s", title)
	}

	retirement := func(d *device) audit.Line {
		line := sandbox.JSON[audit.Line](d.Sandbox, "audit", "--type", "retired")
		line.Seq, line.Via = 0, ""
		return line
	}
	assert.Equal(t, "user:Cyd", retirement(bob).Actor.String())
	assert.Equal(t, retirement(cyd), retirement(bob), "its id, time, actor, device and reason")
	for _, d := range []*device{ann, bob, cyd, newcomer} {
		require.Len(t, d.conflicts(), 1)
		assert.ElementsMatch(t, []string{"Deploy on Fridays", "Deploy on Tuesdays"}, []string{d.conflicts()[0].Title, d.conflicts()[0].Record.Title})
	}
}

func TestAHubThatLostItsStreamIsRefilled(t *testing.T) {
	h := startHub(t, 3, "")
	ann, bob, cyd := h.member("Ann"), h.member("Bob"), h.member("Cyd")
	ann.save("decision", "Use PostgreSQL")
	bob.retitle(bob.save("tech_debt", "The importer has no tests"), "The importer has few tests")
	cyd.save("runbook", "Rotate the signing key")
	converge(ann, bob, cyd)
	want, size := ann.records(), len(h.text())
	cyd.do("sync", "leave")

	refilled := func(t *testing.T) {
		var all sync.WaitGroup
		for _, d := range []*device{ann, bob} {
			all.Go(func() { r := d.Try("", "daybook", "sync"); assert.Zero(t, r.Code, r.Stderr) })
		}
		all.Wait()
		newcomer := h.member("Dee")
		assert.Equal(t, want, newcomer.records(), "with the work of the member who left")
		newcomer.do("sync", "leave")
		assert.LessOrEqual(t, len(h.text()), size, "no event was sent twice")
		assert.Equal(t, 3, h.stream().CachedInfo().Config.Replicas)
	}
	t.Run("purged", func(t *testing.T) {
		require.NoError(t, h.stream().Purge(t.Context()))
		refilled(t)
	})
	t.Run("deleted", func(t *testing.T) {
		require.NoError(t, h.client().DeleteStream(t.Context(), streamName))
		refilled(t)
	})
	t.Run("every disk lost", func(t *testing.T) {
		h.Kill()
		for _, node := range h.Hub {
			require.NoError(t, os.RemoveAll(node.Store))
		}
		require.NoError(t, h.Revive())
		refilled(t)
	})
}

func TestErasureReachesEveryDeviceAndTheStream(t *testing.T) {
	const secret = "zanzibar"
	h := startHub(t, 3, "")
	ann := h.device("Ann")
	id := ann.save("constraint", "The vault opens to "+secret)
	ann.save("decision", "Use PostgreSQL") // which travels in the same message
	ann.join()
	bob, cyd := h.member("Bob"), h.member("Cyd")
	bob.retitle(id, "The safe opens to "+secret)
	converge(ann, bob, cyd)
	cyd.setOffline(true)
	cyd.retitle(id, "The locker opens to "+secret)
	require.Contains(t, h.text(), secret)

	assert.NotContains(t, ann.do("erase", id, "--yes"), "not reached")
	assert.NotContains(t, h.text(), secret)
	converge(cyd, bob, ann, h.member("Dee"))
	assert.NotContains(t, h.text(), secret)
	for _, d := range []*device{ann, bob, cyd} {
		assert.Equal(t, []string{"Use PostgreSQL"}, d.titles())
		assert.Contains(t, d.do("audit", "--type", "erased"), "user:Ann")
		d.do("stop")
		assert.Empty(t, filesWith(t, d.Dir, secret))
	}
}

func TestTheFirstMemberChoosesTheReplicas(t *testing.T) {
	h := startHub(t, 3, "")
	h.device("Ann").join("--replicas", "1")
	h.member("Bob")
	assert.Equal(t, 1, h.stream().CachedInfo().Config.Replicas)
}
