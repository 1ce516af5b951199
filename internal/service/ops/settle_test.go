package ops

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

const (
	polling = "We poll the carriers every minute with a cron job"
	pushing = "Webhooks deliver tracking events"
)

func (f *fixture) saveInPlaceOf(old, sentence string) api.Written {
	request := decision(sentence)
	request.Supersedes = old
	return must(f, api.Save, request)
}

func (f *fixture) shown(id string) api.Shown { return must(f, api.Show, api.ShowRequest{ID: id}) }

func (f *fixture) undoEvent(seq uint64) []api.UndoStep {
	return must(f, api.Undo, api.UndoRequest{Caller: user(), Seq: seq}).Steps
}

func (f *fixture) doubts() api.LintResult {
	return must(f, api.Lint, api.LintRequest{Worktree: f.project.Worktree})
}

// foundIDs returns the ids that a search among the active memories finds.
func (f *fixture) foundIDs(query string) (ids []string) {
	for _, hit := range must(f, api.Search, api.SearchRequest{Query: query, Limit: 5, Among: api.Selection{Status: events.StatusActive}}) {
		ids = append(ids, hit.ID)
	}
	return ids
}

// heard returns what the model is told at an event of a new session.
func (f *fixture) heard(kind host.Kind, text string) string {
	e := host.Event{Kind: kind, Session: user().Request.String(), Launch: f.project.Root, Cwd: f.project.Root, Prompt: text}
	return must(f, host.Relay, e).Context
}

func TestTheOldWordsLeadThroughAChainToTheLatestMemory(t *testing.T) {
	f := newFixture(t)
	first := must(f, api.Save, decision(polling))
	second := f.saveInPlaceOf(first.ID, pushing)
	require.Equal(t, first.ID, second.Superseded.ID)
	third := must(f, api.Save, decision("A Kafka topic feeds shipment status"))
	linked := must(f, api.Supersede, api.SupersedeRequest{Caller: user(), Old: second.ID, New: third.ID})
	assert.Equal(t, api.StatusSuperseded, linked.Status)

	for range 2 {
		assert.Equal(t, []string{third.ID}, f.foundIDs("poll carriers cron"))
		heard := f.heard(host.Prompt, "how often do we poll the carriers with cron?")
		assert.Contains(t, heard, "A Kafka topic feeds shipment status")
		assert.Contains(t, heard, fmt.Sprintf("replaced %q on %s", pushing, time.Now().Format(time.DateOnly)))
		assert.NotContains(t, heard, first.ID)
		f.restart(OpenOptions{})
	}
	old := f.shown(first.ID)
	assert.Equal(t, second.ID, old.SupersededBy.ID)
	assert.Equal(t, "superseded", old.Record.Content.(*events.Decision).Status)
	assert.Equal(t, second.ID, f.shown(third.ID).Supersedes[0].ID)

	must(f, api.Move, api.MoveRequest{Caller: user(), ID: third.ID, Type: events.MemoryRetired})
	assert.Empty(t, f.foundIDs("poll carriers cron"))
}

func TestASupersessionIsTakenBack(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	successor := f.saveInPlaceOf(old.ID, pushing)
	assertHolds := func() {
		t.Helper()
		assert.Equal(t, []string{old.ID}, f.foundIDs("poll carriers"))
		assert.Equal(t, "accepted", f.shown(old.ID).Record.Content.(*events.Decision).Status)
		assert.Empty(t, f.shown(successor.ID).Supersedes)
	}

	restored := must(f, api.Move, api.MoveRequest{Caller: user(), ID: old.ID, Type: events.MemoryRestored})
	assertHolds()
	f.undoEvent(restored.Seq)
	assert.Equal(t, []string{successor.ID}, f.foundIDs("poll carriers"), "undoing the restore brings the link back")

	assert.Len(t, f.undoEvent(successor.Seq), 2, "undoing the save takes back both of its events")
	assertHolds()
	assert.Equal(t, events.StatusRetired, f.shown(successor.ID).Record.Status)
}

func TestARetiredMemoryCanBeLinkedAndUnlinked(t *testing.T) {
	f := newFixture(t)
	old, successor := must(f, api.Save, decision(polling)), must(f, api.Save, decision(pushing))
	retire := api.MoveRequest{Caller: user(), ID: old.ID, Type: events.MemoryRetired}
	retire.Caller.Reason = "too slow"
	must(f, api.Move, retire)
	linked := must(f, api.Supersede, api.SupersedeRequest{Caller: user(), Old: old.ID, New: successor.ID})
	assert.Equal(t, []string{successor.ID}, f.foundIDs("poll carriers"))

	f.undoEvent(linked.Seq)
	assert.Empty(t, f.foundIDs("poll carriers"))
	assert.Equal(t, "too slow", f.shown(old.ID).Record.RetiredReason)
}

func TestWhatCannotBeSuperseded(t *testing.T) {
	f := newFixture(t)
	old, other := must(f, api.Save, decision(polling)), must(f, api.Save, decision("Releases ship on Tuesdays"))
	assert.Contains(t, f.saveInPlaceOf(old.ID, polling).Reason, "says the same")
	successor := f.saveInPlaceOf(old.ID, pushing)
	for pair, want := range map[[2]string]string{
		{other.ID, other.ID}:   "cannot supersede itself",
		{successor.ID, old.ID}: "is retired",
		{old.ID, other.ID}:     "already superseded by " + successor.ID,
		{"nothing", other.ID}:  "no such memory",
	} {
		_, err := try(f, api.Supersede, api.SupersedeRequest{Caller: user(), Old: pair[0], New: pair[1]})
		require.ErrorContains(t, err, want)
	}
	again := must(f, api.Supersede, api.SupersedeRequest{Caller: user(), Old: old.ID, New: successor.ID})
	assert.Equal(t, api.StatusUnchanged, again.Status)
	assert.Contains(t, f.saveInPlaceOf(old.ID, "Carriers send faxes").Reason, "already superseded")
	assert.Len(t, must(f, api.List, api.Selection{}), 3)
}

func TestASuccessorMayKeepTheTitleOrGoBack(t *testing.T) {
	f := newFixture(t)
	limit := func(n int, supersedes string) api.Written {
		record := fmt.Appendf(nil, `{"category": "preference", "title": "Line length",
			"content": {"topic": "style", "value": "Wrap at %d", "reason": "r", "strength": "default"}}`, n)
		return must(f, api.Save, api.SaveRequest{Caller: user(), Record: record, Supersedes: supersedes})
	}
	first := limit(80, "")
	second := limit(120, first.ID)
	third := limit(80, second.ID)
	assert.Equal(t, []string{api.StatusCreated, api.StatusCreated}, []string{second.Status, third.Status})
	assert.Equal(t, []string{third.ID}, f.foundIDs("wrap 120"))
}

func TestASupersessionThatACrashCutShortIsFinished(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	m, err := f.ledger.Resolve(old.ID)
	require.NoError(t, err)
	record, err := events.FromSentence(events.CategoryDecision, pushing)
	require.NoError(t, err)
	cmd := f.ledger.As(user().Actor)
	lost := cmd.Create(record, "never-committed", events.Notes{})
	retirement, err := cmd.Supersede(m, events.Apply(nil, &events.Event{Envelope: events.Envelope{Type: lost.Type, Lamport: 1}, Body: lost.Body}))
	require.NoError(t, err)
	proposal := cmd.Propose(record, events.Notes{}, events.Proposal{Supersedes: m.Key, Revision: m.Revision()})
	done, err := f.ledger.Write(t.Context(), func(*state.State) ([]events.Event, error) { return []events.Event{proposal, retirement}, nil })
	require.NoError(t, err)

	saved, err := f.outcome(t.Context(), done[0].ID)
	require.NoError(t, err)
	assert.Equal(t, []string{saved.ID}, f.foundIDs("poll carriers"))
}

func TestTheFilesAloneCarryASupersession(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	successor := f.saveInPlaceOf(old.ID, pushing)
	f.ledger.Read(func(s *state.State) {
		assert.Empty(t, consumers.Clean(s, f.ledger.As(user().Actor), events.CategoryDecision, 0), "the old file stays")
	})

	clone := newFixture(t)
	folder := filepath.Join(".claude", "memory", "decisions")
	require.NoError(t, os.CopyFS(filepath.Join(clone.project.Root, folder), os.DirFS(filepath.Join(f.project.Root, folder))))
	clone.restart(OpenOptions{})
	assert.Equal(t, []string{successor.ID}, clone.foundIDs("poll carriers"))
	assert.Equal(t, f.shown(successor.ID).Supersedes, clone.shown(successor.ID).Supersedes)
}

func TestErasingASuccessorLeavesNoneOfItsWords(t *testing.T) {
	f := newFixture(t)
	old, other := must(f, api.Save, decision(polling)), must(f, api.Save, decision("Releases ship on Tuesdays"))
	successor := f.saveInPlaceOf(old.ID, pushing)
	confirm := api.ConfirmRequest{Caller: user(), ID: successor.ID}
	confirm.Caller.Reason = "webhooks work"
	must(f, api.Confirm, confirm)
	must(f, api.KeepBoth, api.KeepBothRequest{Caller: user(), IDs: [2]string{other.ID, successor.ID}})

	assert.Empty(t, must(f, api.Erase, api.EraseRequest{Caller: user(), ID: successor.ID}).Mentions)
	f.restart(<-f.reopens)
	for entry, err := range f.journal.Entries(t.Context(), 1) {
		require.NoError(t, err)
		assert.NotRegexp(t, "(?i)webhooks", string(entry.Body))
	}
	assert.Nil(t, f.shown(old.ID).SupersededBy)
	assert.Empty(t, f.foundIDs("poll carriers"))
}

func TestASaveListsTheNearestAndRetiresNone(t *testing.T) {
	f := newFixture(t)
	old := must(f, api.Save, decision(polling))
	assert.Empty(t, must(f, api.Save, decision("Releases ship on Tuesdays")).Nearest)
	saved := must(f, api.Save, decision("Carriers push events, so nothing needs to poll"))
	require.Len(t, saved.Nearest, 1)
	assert.Equal(t, old.ID, saved.Nearest[0].ID)
	assert.Equal(t, events.StatusActive, f.shown(old.ID).Record.Status)
	byChance := decision("The backup job writes encrypted archives to cold storage in another region overnight")
	assert.Empty(t, must(f, api.Save, byChance).Nearest, "one shared word is no shared subject")
}

func TestKeepBothLastsUntilEitherIsReworded(t *testing.T) {
	f := newFixture(t)
	ids := [2]string{
		must(f, api.Save, decision("The staging gateway allows 100 requests a minute")).ID,
		must(f, api.Save, decision("The production gateway allows 900 requests a minute")).ID,
	}
	keep := func() api.Written { return must(f, api.KeepBoth, api.KeepBothRequest{Caller: user(), IDs: ids}) }
	require.Len(t, f.doubts().Similar, 1)
	kept := keep()
	assert.Equal(t, api.StatusUnchanged, keep().Status)
	must(f, api.Update, api.UpdateRequest{Caller: user(), ID: ids[0], Patch: []byte(`{"tags": ["api"]}`)})
	f.restart(OpenOptions{})
	assert.Empty(t, f.doubts().Similar)

	steps := f.undoEvent(kept.Seq)
	require.Len(t, steps, 2)
	assert.Len(t, f.doubts().Similar, 1)
	assert.Empty(t, f.undoEvent(kept.Seq))

	for i, id := range ids {
		keep()
		assert.Empty(t, f.doubts().Similar)
		must(f, api.Update, api.UpdateRequest{Caller: user(), ID: id, Patch: fmt.Appendf(nil, `{"content": {"context": "Plan %d"}}`, i)})
		assert.Len(t, f.doubts().Similar, 1)
	}
}

func TestConfirmDropsTheFilesThatAreGone(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, os.WriteFile(filepath.Join(f.project.Root, "here.go"), nil, 0o600))
	id := must(f, api.Save, decision(polling)).ID
	must(f, api.Update, api.UpdateRequest{Caller: user(), ID: id, Patch: []byte(`{"related_files": ["here.go", "gone.go", "*.md", "old/**"]}`)})
	request := api.ConfirmRequest{Caller: user(), ID: id, KeepFiles: true}
	request.Caller.Worktree = f.project.Worktree
	f.undoEvent(must(f, api.Confirm, request).Seq)
	assert.Contains(t, f.warned[len(f.warned)-1], "gone.go is gone")

	request.Caller, request.KeepFiles = request.Caller.Again(), false
	confirmed := must(f, api.Confirm, request)
	assert.Equal(t, []string{"gone.go", "old/**"}, confirmed.Dropped)
	assert.Equal(t, confirmed.Seq, must(f, api.Confirm, request).Seq, "a request that is sent again is applied once")
	assert.Empty(t, f.doubts().Stale)
	assert.NotEmpty(t, f.shown(id).Confirmed)

	f.undoEvent(confirmed.Seq)
	assert.Len(t, f.doubts().Stale, 1)
	assert.Empty(t, f.shown(id).Confirmed)
}

func TestReviewListsWhatIsRecalledOftenOrNever(t *testing.T) {
	f := newFixture(t)
	often, never := must(f, api.Save, decision(polling)).ID, must(f, api.Save, decision("Releases ship on Tuesdays")).ID
	assert.Empty(t, f.doubts().NeverRecalled, "it has had no chance yet")
	for range 20 {
		f.heard(host.Prompt, "how often do we poll the carriers with cron?")
	}
	require.Eventually(t, func() bool { return len(f.doubts().NeverRecalled) == 1 }, 10*time.Second, 10*time.Millisecond)
	found := f.doubts()
	assert.Equal(t, never, found.NeverRecalled[0].ID)
	require.Len(t, found.Unconfirmed, 1)
	assert.Equal(t, often, found.Unconfirmed[0].ID)

	must(f, api.Confirm, api.ConfirmRequest{Caller: user(), ID: often})
	must(f, api.Confirm, api.ConfirmRequest{Caller: user(), ID: never})
	assert.Empty(t, f.doubts().Unconfirmed)
	assert.Empty(t, f.doubts().NeverRecalled)
}

func TestAConstraintExpires(t *testing.T) {
	f := newFixture(t)
	freeze := func(what, expires string) string {
		record := fmt.Appendf(nil, `{"category": "constraint", "title": "Freeze on %s", "content": {"kind": "policy",
			"rule": "Do not deploy %[1]s", "impact": ["i"], "severity": "high", "active": true, "expires": %q}}`, what, expires)
		return must(f, api.Save, api.SaveRequest{Caller: user(), Record: record}).ID
	}
	expired := freeze("billing", "March 1st, 2020")
	freeze("search", time.Now().Add(time.Hour).Format("2 Jan 2006"))
	unreadable := freeze("checkout", "when v3 ships")
	assert.Contains(t, f.warned[len(f.warned)-1], `expires is "when v3 ships", so it will not expire by itself`)
	f.ApplyLimits(t.Context())
	assert.Equal(t, "it has expired", f.shown(expired).Record.RetiredReason)
	assert.Equal(t, f.shown(expired).Record.CreatedAt, f.shown(expired).Record.RetiredAt, "every clone writes the same time")

	must(f, api.Move, api.MoveRequest{Caller: user(), ID: expired, Type: events.MemoryRestored})
	f.ApplyLimits(t.Context())
	assert.Equal(t, events.StatusActive, f.shown(expired).Record.Status, "enforce does not fight a person")
	briefing := f.heard(host.SessionStart, "")
	assert.Contains(t, briefing, "Freeze on search")
	assert.Contains(t, briefing, "Freeze on checkout")
	assert.NotContains(t, briefing+f.heard(host.Prompt, "deploy billing despite the freeze"), "billing")

	problems := f.doubts().Expiries
	require.Len(t, problems, 2)
	assert.Equal(t, []string{expired, unreadable}, []string{problems[0].ID, problems[1].ID})
}
