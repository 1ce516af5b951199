package ops

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
)

// holdDraft has dedup hold a draft, and returns the draft as review lists it.
func (f *fixture) holdDraft(record *events.Record) api.HeldDraft {
	cmd := f.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "capture"})
	_, err := f.ledger.Append(f.t.Context(), cmd.Propose(record, events.Notes{}, events.Proposal{Draft: true, Doubt: "nobody confirmed it"}))
	require.NoError(f.t, err)
	must(f, api.Wait, api.None{})
	held := must(f, api.Review, api.None{}).Held
	return held[len(held)-1]
}

func outline(effects []api.Effect) (lines []string) {
	for _, e := range effects {
		lines = append(lines, fmt.Sprint(e.Type, " ", e.ID))
	}
	return lines
}

func TestADraftSaysWhatAcceptingItWouldDo(t *testing.T) {
	f := newFixture(t)
	must(f, api.Save, decision("Cache the rates"))
	record, err := events.FromSentence(events.CategoryDecision, "Cache the rates for an hour")
	require.NoError(t, err)
	record.Title = "Cache the rates"
	first, second := f.holdDraft(record), f.holdDraft(record)

	assert.Equal(t, []string{"update", "cache-the-rates"}, []string{first.Action, first.ID})
	require.Len(t, first.Fields, 1)
	assert.Equal(t, "content.decision", first.Fields[0].Field)

	accept, head := api.ResolveReviewRequest{Caller: user(), Seq: first.Seq, Accept: true}, f.applied()
	assert.Equal(t, []string{"memory.updated cache-the-rates"}, outline(must(f, api.Effects, api.EffectsRequest{Accept: &accept})))
	assert.Equal(t, head, f.applied())
	assert.Equal(t, "updated", must(f, api.ResolveReview, accept).Status)

	left := must(f, api.Review, api.None{}).Held
	require.Len(t, left, 1)
	assert.Equal(t, []any{second.Seq, "duplicate"}, []any{left[0].Seq, left[0].Action})
}

func TestAPreviewHasWhatALimitWouldRetire(t *testing.T) {
	f := newFixture(t)
	limit := f.config.Load().Categories[events.CategorySessionSummary].MaxRetained
	for n := range limit + 1 {
		must(f, api.Save, api.SaveRequest{Caller: user(), Category: events.CategorySessionSummary, Sentence: fmt.Sprint("Day ", n)})
	}
	must(f, api.Wait, api.None{})

	restore := api.MoveRequest{Caller: user(), ID: "day-0", Type: events.MemoryRestored}
	assert.Equal(t, []string{"memory.restored day-0", "memory.retired day-1"}, outline(must(f, api.Effects, api.EffectsRequest{Move: &restore})))
	must(f, api.Move, restore)
	must(f, api.Wait, api.None{})
	retired := must(f, api.List, api.Selection{Status: events.StatusRetired})
	require.Len(t, retired, 1)
	assert.Equal(t, "day-1", retired[0].ID)
}

func TestAnUndoConflictNamesTheEventThatChangedTheField(t *testing.T) {
	f := newFixture(t)
	must(f, api.Save, decision("Poll"))
	var seqs []uint64
	for _, patch := range []string{`{"title": "Push"}`, `{"title": "Stream"}`, `{"tags": ["carriers"]}`} {
		seqs = append(seqs, must(f, api.Update, api.UpdateRequest{Caller: user(), ID: "poll", Patch: []byte(patch)}).Seq)
	}

	_, err := try(f, api.Undo, api.UndoRequest{Caller: user(), Seq: seqs[0]})
	require.ErrorContains(t, err, fmt.Sprintf("title changed since, see event %d (memory.updated by user)\n", seqs[1]))
	var undoable []bool
	for _, revision := range must(f, api.Revisions, api.RevisionsRequest{ID: "poll"}).Revisions {
		undoable = append(undoable, revision.Undoable)
	}
	assert.Equal(t, []bool{true, true, false, false}, undoable)
}

func TestAnExactUpdateDropsTagsAndFiles(t *testing.T) {
	f := newFixture(t)
	must(f, api.Save, decision("Poll"))
	for _, patch := range []string{`{"tags": ["a", "b"], "related_files": ["."]}`, `{"tags": ["B"], "related_files": []}`} {
		must(f, api.Update, api.UpdateRequest{Caller: user(), ID: "poll", Patch: []byte(patch), Exact: true})
	}
	record := must(f, api.Show, api.ShowRequest{ID: "poll"}).Record
	assert.Equal(t, []string{"b"}, record.Tags)
	assert.Empty(t, record.RelatedFiles)
}
