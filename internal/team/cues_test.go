package team_test

import (
	"strings"
	"testing"

	"github.com/oklog/ulid/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/pack"
	"daybook/internal/testing/sandbox"
)

func (d *device) cues(id string) []string { return sandbox.JSON[api.Shown](d.Sandbox, "show", id).Cues }

const cuedTitle = "Use PostgreSQL"

// forgeCues returns cues for the decision that forge creates with cuedTitle.
func forgeCues(cues ...string) events.Entry {
	return forge(cuedTitle, func(e *events.Event) {
		cmd := events.Command{Actor: e.Actor, Now: e.Time}
		*e = must(cmd.Cue(events.Apply(nil, e), cues))
		e.ID, e.Device, e.Lamport = events.ID(ulid.Make()), events.ID{1}, 1
	})
}

func TestCuesTravelWithTheirCategoryAndCauseNoConflict(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	shared, edited, own := ann.save("decision", "Use PostgreSQL"), ann.save("decision", "Deploy on Mondays"), ann.save("preference", "Indent with tabs")
	converge(ann)
	bob.do("sync")

	ann.setOffline(true)
	bob.setOffline(true)
	ann.do("update", shared, "--cue", "add a table for invoices")
	ann.do("update", edited, "--cue", "ship this now")
	ann.do("update", own, "--cue", "reformat the walrus file")
	bob.input(`{"tags": ["storage"]}`, "update", shared)
	bob.retitle(edited, "Deploy on Tuesdays")
	ann.setOffline(false)
	bob.setOffline(false)
	for _, d := range []*device{ann, bob, ann} {
		d.do("sync")
	}

	for _, d := range []*device{ann, bob} {
		assert.Equal(t, []string{"add a table for invoices"}, d.cues(shared))
		assert.Contains(t, d.do("search", "invoices"), shared)
		assert.Empty(t, d.cues(edited), "they were written for another wording")
		assert.Empty(t, d.conflicts())
		assert.Empty(t, d.status().SetAside)
		d.do("verify")
	}
	assert.NotContains(t, h.text(), "walrus")

	head := bob.do("verify", "--json")
	bob.do("sync", "--full")
	assert.Equal(t, head, bob.do("verify", "--json"), "no cues are taken in twice")
}

// The first release sets aside what Vet refuses, and passes over an event of a category that it does not share.
// It knows every type but memory.cued, and erases from the stream by the key in the envelope.
func TestTheFirstReleaseCanPassOverCues(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	id := ann.save("decision", "Use PostgreSQL")
	ann.do("sync")
	ann.do("update", id, "--cue", "add a table for invoices")
	ann.do("sync")

	var last struct {
		Events []events.Entry `json:"events"`
	}
	stream := h.stream()
	require.NoError(t, pack.Unmarshal(must(stream.GetMsg(t.Context(), stream.CachedInfo().State.LastSeq)).Data, &last))
	require.Len(t, last.Events, 1)
	wrapper, err := last.Events[0].Vet()
	require.NoError(t, err)
	r := ann.records()[0]
	assert.Equal(t, events.MemoryReconciled, wrapper.Type)
	assert.Empty(t, wrapper.Category())
	assert.Equal(t, events.KeyOf(r.Category, r.ID, r.CreatedAt), wrapper.Key)

	var body struct {
		Wrapped events.Entry `json:"wrapped"`
	}
	require.NoError(t, pack.Unmarshal(last.Events[0].Body, &body))
	assert.Equal(t, []string{"add a table for invoices"}, must(body.Wrapped.Vet()).Body.Notes.Cues)
}

func TestCuesMayComeBeforeTheirMemoryAndAreChecked(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	h.publish(payload(
		forgeCues("add a table for invoices"),
		forgeCues("log in with ghp_"+"x7Kq9mW2vR4tY6uI8oP0aS3dF5gH1jL7zXcV"),
		forgeCues(strings.Repeat("long ", 50)),
	))
	ann.do("sync")
	ann.do("stop")
	h.publish(payload(forge(cuedTitle, func(*events.Event) {})))
	ann.do("sync")

	assert.Equal(t, []string{"add a table for invoices"}, ann.cues("use-postgresql"))
	setAside := ann.status().SetAside
	require.Len(t, setAside, 2)
	assert.Contains(t, setAside[0].Reason, "holds a secret")
	assert.Contains(t, setAside[1].Reason, "limit of 200 characters")
	ann.do("verify")
}

func TestErasureReachesCuesOnEveryDeviceAndInTheStream(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	gone, kept := ann.save("decision", "Use PostgreSQL"), ann.save("decision", "Deploy on Mondays")
	ann.do("update", gone, "--cue", "feed the walrus")
	ann.do("update", kept, "--cue", "ship this now")
	converge(ann, bob)
	require.NotEmpty(t, filesWith(t, bob.Dir, "walrus"))

	bob.do("erase", gone, "--yes")
	converge(bob, ann)
	assert.NotContains(t, h.text(), "walrus")
	assert.Empty(t, filesWith(t, ann.Dir, "walrus"))
	assert.Empty(t, filesWith(t, bob.Dir, "walrus"))
	assert.Equal(t, []string{"ship this now"}, h.member("Cy").cues(kept))
}

func TestErasureReachesCuesWhoseMemoryNeverCame(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	h.publish(payload(forgeCues("feed the walrus")))
	ann.do("sync")
	require.NotEmpty(t, filesWith(t, ann.Dir, "walrus"))

	h.publish(payload(forge(cuedTitle, func(e *events.Event) {
		e.Type, e.Body = events.MemoryErased, events.Body{Category: events.CategoryDecision, Erasure: &events.Erasure{}}
	})))
	ann.do("sync")
	converge(ann)
	assert.Empty(t, filesWith(t, ann.Dir, "walrus"))
}
