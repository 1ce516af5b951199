package ops

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host"
)

func TestMemoriesThatSupersedeEachOtherGoToReview(t *testing.T) {
	f := newFixture(t)
	earlier := must(f, api.Save, decision("Carriers send faxes"))
	ids := []string{f.saveInPlaceOf(earlier.ID, polling).ID, must(f, api.Save, decision(pushing)).ID}
	assert.Empty(t, f.doubts().Circular)
	pair, err := f.resolveBoth(t.Context(), ids[0], ids[1])
	require.NoError(t, err)
	for i, m := range pair { // as two devices do, of which neither has heard from the other
		e, err := f.ledger.As(user().Actor).Supersede(m, pair[1-i])
		require.NoError(t, err)
		_, err = f.ledger.Append(t.Context(), e)
		require.NoError(t, err)
	}
	assert.ElementsMatch(t, []api.Named{api.Name(pair[0].Record), api.Name(pair[1].Record)}, f.doubts().Circular)

	must(f, api.Move, api.MoveRequest{Caller: user(), ID: ids[1], Type: events.MemoryRestored})
	assert.Empty(t, f.doubts().Circular)
	assert.Equal(t, ids[1:], f.foundIDs("poll cron"))
}

func TestASummarySupersedesNoLastingMemory(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	request := api.SaveRequest{Caller: user(), Category: events.CategorySessionSummary, Sentence: "Worked on webhooks", Supersedes: old.ID}
	_, err := try(f, api.Save, request)
	require.ErrorContains(t, err, "can only supersede another summary")

	request.Supersedes = ""
	_, err = try(f, api.Supersede, api.SupersedeRequest{Caller: user(), Old: old.ID, New: must(f, api.Save, request).ID})
	require.ErrorContains(t, err, "can only supersede another summary")
}

func TestWhatWasSupersededDoesNotQuietlyComeBack(t *testing.T) {
	f := newFixture(t)
	pair, err := f.resolveBoth(t.Context(), must(f, api.Save, decision(polling)).ID, must(f, api.Save, decision(pushing)).ID)
	require.NoError(t, err)
	capture := f.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "capture"})
	lastMonth := capture
	lastMonth.Now = events.At(time.Now().AddDate(0, -1, 0))
	retirement, err := lastMonth.Supersede(pair[0], pair[1])
	require.NoError(t, err)
	record, err := events.FromSentence(events.CategoryDecision, polling)
	require.NoError(t, err)
	_, err = f.ledger.Append(t.Context(), retirement)
	require.NoError(t, err)
	_, err = f.ledger.Append(t.Context(), capture.Propose(record, events.Notes{}, events.Proposal{Draft: true}))
	require.NoError(t, err)
	must(f, api.Wait, api.None{})
	assert.Len(t, must(f, api.Review, api.None{}).Held, 1)
	assert.Equal(t, []string{pair[1].Record.ID}, f.foundIDs("poll cron"))

	latest := f.saveInPlaceOf(pair[1].Record.ID, "Carriers send faxes")
	assert.Contains(t, must(f, api.Save, decision(pushing)).Reason, "save this with --supersedes "+latest.ID)
	assert.Equal(t, api.StatusCreated, f.saveInPlaceOf(latest.ID, pushing).Status)
}

func TestBrowsingLeadsFromTheOldWordsToTheSuccessor(t *testing.T) {
	f := newFixture(t)
	successor := f.saveInPlaceOf(must(f, api.Save, decision(polling)).ID, pushing)
	for _, query := range []string{"cron", "cron webhooks"} {
		page := must(f, api.Browse, api.BrowseRequest{Query: query, Among: api.Selection{Status: events.StatusActive}})
		require.Len(t, page.Rows, 1, query)
		assert.Equal(t, successor.ID, page.Rows[0].ID)
		assert.Equal(t, 1, page.Tally[events.StatusRetired][events.CategoryDecision])
	}
}

func TestAnUpdateSaysThatASupersededMemoryIsNotRecalled(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	f.saveInPlaceOf(old.ID, pushing)
	must(f, api.Update, api.UpdateRequest{Caller: user(), ID: old.ID, Sentence: "Poll every hour", Patch: []byte("{}")})
	require.Len(t, f.warned, 1)
	assert.Contains(t, f.warned[0], "daybook restore "+old.ID)
}

func TestUndoingInitRestoresWhatADraftSuperseded(t *testing.T) {
	f := newFixture(t)
	old, err := f.ledger.Resolve(must(f, api.Save, decision(polling)).ID)
	require.NoError(t, err)
	record, err := events.FromSentence(events.CategoryDecision, pushing)
	require.NoError(t, err)
	cmd := f.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "capture"})
	cmd.Cause = must(f, api.StartInit, user())
	_, err = f.ledger.Append(t.Context(), cmd.Propose(record, events.Notes{}, events.Proposal{Draft: true, Supersedes: old.Key}))
	require.NoError(t, err)
	must(f, api.Wait, api.None{})
	require.NotNil(t, f.shown(old.Record.ID).SupersededBy)

	assert.Len(t, f.undoEvent(cmd.Cause.Seq), 2)
	assert.Equal(t, []string{old.Record.ID}, f.foundIDs("poll carriers webhooks"))
	assert.Equal(t, "accepted", f.shown(old.Record.ID).Record.Content.(*events.Decision).Status)
}

func TestASummaryFromATeamsServerIsNotTheLastSession(t *testing.T) {
	f := newFixture(t)
	const goal = "Moved invoices to the queue"
	record, err := events.FromSentence(events.CategorySessionSummary, goal)
	require.NoError(t, err)
	record.Title = "Invoices"
	pulled := f.ledger.As(user().Actor).Create(record, "invoices", events.Notes{})
	pulled.Via = "team"
	_, err = f.ledger.Append(t.Context(), pulled)
	require.NoError(t, err)
	briefing := f.heard(host.SessionStart, "")
	assert.Contains(t, briefing, "Invoices")
	assert.NotContains(t, briefing, goal)
}
