package team_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/pack"
	"daybook/internal/testing/sandbox"
)

func TestSupersessionsAndMarksReachTheTeam(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	similar := func(d *device) []api.SimilarPair { return sandbox.JSON[api.LintResult](d.Sandbox, "review").Similar }
	old, successor := ann.save("decision", "Poll the carriers"), ann.save("decision", "Webhooks deliver tracking")
	staging, production := ann.save("constraint", "The staging gateway allows 100 requests"), ann.save("constraint", "The live gateway allows 900 requests")
	converge(ann, bob)
	require.Len(t, similar(bob), 1)

	ann.do("supersede", old, successor)
	ann.do("confirm", successor, "--reason", "the walrus agrees")
	kept := sandbox.JSON[api.Written](ann.Sandbox, "keep-both", staging, production)
	converge(ann, bob)
	assert.Contains(t, bob.do("search", "poll"), successor)
	assert.NotEmpty(t, sandbox.JSON[api.Shown](bob.Sandbox, "show", successor).Confirmed)
	assert.Empty(t, similar(bob))
	assert.Empty(t, bob.conflicts())

	ann.do("undo", strconv.FormatUint(kept.Seq, 10))
	converge(ann, bob)
	assert.Len(t, similar(bob), 1)

	stream := h.stream()
	for seq := range stream.CachedInfo().State.LastSeq {
		var message struct {
			Events []events.Entry `json:"events"`
		}
		require.NoError(t, pack.Unmarshal(must(stream.GetMsg(t.Context(), seq+1)).Data, &message))
		for _, entry := range message.Events {
			assert.False(t, must(entry.Vet()).Type.IsMark(), "the first release would set a bare mark aside")
		}
	}

	bob.do("erase", successor, "--yes")
	converge(bob, ann)
	assert.NotContains(t, h.text(), "walrus")
	assert.Empty(t, filesWith(t, ann.Dir, "walrus"))
	assert.Empty(t, ann.status().SetAside)
}
