package team_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/project"
	"daybook/internal/testing/sandbox"
	"daybook/projections/audit"
)

func TestANewcomerGetsHistoryInOrderAfterAnErasure(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.device("Ann")
	id, doomed := ann.save("decision", "Deploy on Mondays"), ann.save("decision", "Use Subversion")
	ann.join()
	ann.retitle(id, "Deploy on Fridays")
	ann.do("sync")
	ann.do("erase", doomed, "--yes") // which sends the other creation again, after its update
	assert.Equal(t, ann.do("diff", id), h.member("Bob").do("diff", id))
}

func TestUndoGoesBackToTheRevisionThatWasReplaced(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	var created events.Event
	creation := forge("Deploy on Mondays", func(e *events.Event) { created = *e })
	h.publish(payload(forge("Deploy on Fridays", func(e *events.Event) {
		e.Type, e.Key, e.Parent, e.Lamport, e.Body.Record.ID = events.MemoryUpdated, created.Key, created.ID, 2, created.Body.Record.ID
	})))
	ann.do("sync")
	update := fmt.Sprint(sandbox.JSON[audit.Line](ann.Sandbox, "audit", "--type", "updated").Seq)
	assert.Contains(t, ann.fails("undo", update), "the revision that it replaced is not in this journal")

	h.publish(payload(creation))
	ann.do("sync")
	ann.do("undo", update)
	assert.Equal(t, "Deploy on Mondays", ann.records()[0].Title)
	assert.Equal(t, events.StatusActive, ann.records()[0].Status)
}

func TestUndoCallsARenamedMemoryByItsID(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.device("Ann"), h.device("Bob")
	ann.saveRival("Rate limit", 100)
	bob.saveRival("Rate limit", 200)
	bob.join()
	ann.join()
	renamed := ann.records()[1].ID
	ann.retitle(renamed, "Rate limit of the old API")
	update := sandbox.JSON[audit.Line](ann.Sandbox, "audit", "--type", "updated")
	steps := sandbox.JSON[api.Undone](ann.Sandbox, "undo", fmt.Sprint(update.Seq)).Steps
	require.Len(t, steps, 1)
	assert.Equal(t, renamed, steps[0].ID)
	converge(ann, bob)
	assert.Equal(t, []string{"Rate limit", "Rate limit"}, bob.titles())
}

func TestEachSideOfAConflictReadsAsAChangeToItsParent(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	id, doomed := ann.save("decision", "Deploy on Mondays"), ann.save("decision", "Use Subversion")
	converge(ann, bob)
	bob.setOffline(true)
	ann.retitle(id, "Deploy on Tuesdays")
	bob.retitle(id, "Deploy on Fridays")
	converge(ann, bob)
	viewer := client.Client{Project: project.Project{JournalDir: ann.Path(".git/daybook")}}
	log := must(client.Call(t.Context(), viewer, api.Revisions, api.RevisionsRequest{ID: id}))
	require.Len(t, log.Revisions, 3)
	for _, revision := range log.Revisions[:2] {
		assert.Equal(t, "Deploy on Mondays", revision.Previous.Title)
	}
	assert.Contains(t, ann.do("doctor"), "1 change lost to a concurrent one")

	ann.do("review", "reject", id, "--reason", "as in "+doomed)
	converge(ann, bob)
	ann.do("erase", doomed, "--yes")
	converge(ann, bob)
	assert.Empty(t, ann.conflicts(), "a conflict stays settled when the reason is erased")
}
