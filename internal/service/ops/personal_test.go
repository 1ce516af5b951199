package ops

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/project"
	"daybook/internal/recall/personal"
)

func TestCapturesProposalsAreHeldOnce(t *testing.T) {
	f := newFixture(t)
	store, err := project.Personal()
	require.NoError(t, err)
	f.stop()
	f.start(store, OpenOptions{})
	record, err := events.FromSentence(events.CategoryPreference, "Answer in English")
	require.NoError(t, err)
	for range 2 { // Neither says that it is to be held.
		require.NoError(t, personal.Propose(store.Root, "codex", "a", events.Draft{Record: record}))
	}

	held := must(f, api.Review, api.None{}).Held
	require.Len(t, held, 1)
	assert.Len(t, f.personal.Waiting(), 1)
	assert.Nil(t, f.personal.Ranker())
	var byHost api.AuditRequest
	byHost.Filter.Actor = "codex"
	assert.NotEmpty(t, must(f, api.Audit, byHost).Lines)

	must(f, api.ResolveReview, api.ResolveReviewRequest{Caller: user(), Seq: held[0].Seq, Accept: true})
	assert.Empty(t, f.personal.Waiting())
	assert.NotNil(t, f.personal.Ranker())

	_, err = try(f, api.Join, api.JoinRequest{Caller: user()})
	assert.ErrorIs(t, err, errProjectsOnly)
}
