package team_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

// checkOut gives d the files that another device has committed, as git would.
func (d *device) checkOut(files map[string]string) {
	d.do("stop")
	for path, text := range files {
		d.Write(".claude/memory/"+path, text)
	}
	d.do("list") // the next service adopts them before it pulls
}

// saveRival saves a constraint whose id does not depend on what it says.
func (d *device) saveRival(title string, limit int) {
	d.input(fmt.Sprintf(`{"category": "constraint", "title": %q, "content": {"kind": "technical", `+
		`"rule": "At most %d calls", "impact": ["waits"], "severity": "low", "active": true}}`, title, limit), "save")
}

func TestAnEditThatComesThroughGitDoesNotUndoLaterOnes(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	id := ann.save("decision", "Deploy on Mondays")
	converge(ann, bob)
	bob.setOffline(true)
	for i := range 5 { // so that his journal counts further than hers
		bob.do("agents", "issue", fmt.Sprint(i+1))
	}
	ann.retitle(id, "Deploy on Tuesdays")
	committed := ann.views()
	ann.retitle(id, "Deploy on Fridays")

	bob.checkOut(committed)
	require.Equal(t, []string{"Deploy on Tuesdays"}, bob.titles())
	converge(ann, bob)
	assert.Equal(t, []string{"Deploy on Fridays"}, bob.titles())
	assert.Empty(t, bob.conflicts())
}

func TestTheFileOfARenamedMemoryIsThatMemory(t *testing.T) {
	t.Parallel()
	for name, title := range map[string]string{
		"short id":              "Rate limit",
		"id that has to be cut": "The payment provider limits the rate of calls that each of our services makes per minute",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startHub(t, 1, "")
			ann, bob, cyd := h.device("Ann"), h.device("Bob"), h.device("Cyd")
			ann.saveRival(title, 100)
			bob.saveRival(title, 200)
			ann.join()
			bob.join()
			converge(ann, bob)
			committed := ann.views()
			require.Len(t, committed, 2)

			cyd.checkOut(committed)
			cyd.join()
			converge(cyd, ann, bob)
			assert.Equal(t, committed, ann.views())
			assert.Empty(t, ann.conflicts())

			ann.do("erase", ann.records()[1].ID, "--yes")
			converge(ann, bob, cyd)
			assert.Len(t, cyd.records(), 1)
		})
	}
}

func TestCommitsAndSyncCarryTheSameMemories(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.device("Bob")
	commit := func() {
		ann.Run("git", "add", "-f", ".claude/memory/decisions")
		ann.Run("git", "commit", "-qm", "Change memories")
	}
	pull := func() {
		bob.Run("git", "pull", "-q", ann.Project, "main")
		bob.do("wait")
	}
	id := ann.save("decision", "Deploy on Mondays")
	commit()
	pull()
	bob.join()
	ann.retitle(id, "Deploy on Tuesdays")
	commit()
	ann.retitle(id, "Deploy on Fridays")
	ann.save("decision", "Sign webhooks")
	ann.do("sync")
	bob.do("sync")
	want := []string{"Deploy on Fridays", "Sign webhooks"}
	require.Equal(t, want, bob.titles())
	assert.Empty(t, bob.Run("git", "status", "--porcelain", ".claude/memory/decisions"), "sync leaves the files to git")

	pull()
	assert.Equal(t, want, bob.titles(), "a commit that is behind takes nothing back")

	commit()
	ann.Run("git", "revert", "--no-edit", "HEAD")
	pull()
	ann.do("wait")
	converge(ann, bob)
	assert.Equal(t, []string{"Deploy on Tuesdays", "Sign webhooks"}, bob.titles())
	assert.Equal(t, events.StatusRetired, bob.records()[1].Status)
	assert.Empty(t, bob.conflicts())
}
