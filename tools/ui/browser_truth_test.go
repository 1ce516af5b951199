//go:build browser

package ui_test

import (
	"testing"

	"github.com/oklog/ulid/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

func TestBrowserSupersedes(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	s.Run("daybook", "save", "-c", "decision", "Take pushes")
	b := openTab(startViewer(t, s))

	b.press(".memory a", "Poll the carriers")
	b.press("a", "Supersede")
	b.fills("q", "pushes")
	b.press("button", "Choose")
	b.sees("dialog[open]", "Its successor is Take pushes")
	b.confirms("Supersedes the decision Poll the carriers")
	b.press(".succession a", "Poll the carriers")
	b.sees(".succession", "Superseded byTake pushes, since Dec 26, 2026")
	b.sees(".history .lead", "Superseded")
	b.lacks("Superseded by memory")

	b.visit("#/supersede/decision/take-pushes")
	b.press("a", "Write a new one")
	b.fills("title", "Stream updates from the carriers")
	b.fills("content.decision", "Stream updates")
	b.press("button", "Save")
	b.sees("dialog[open]", "Creates the decision Stream updates")
	b.confirms("Supersedes the decision Take pushes")
	b.sees(".succession", "SupersedesTake pushes")

	b.visit("#/new/decision")
	b.fills("title", "Never stream updates from the carriers")
	b.fills("content.decision", "Never stream updates")
	b.press("button", "Save")
	b.press("#slip button", "Supersede")
	b.confirms("Supersedes the decision Stream updates from the carriers")
	b.sees(".succession", "SupersedesStream updates")
}

func TestBrowserSaysThatADraftSupersedes(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	v := startViewer(t, s)
	reversal := draft(t, events.CategoryDecision, "Take pushes")
	reversal.Proposal.Supersedes = keyOf(stored(v, "poll"))
	hold(t, s, reversal)
	b := openTab(v)

	b.visit("#/review")
	b.press("button", "Accept and supersede")
	b.confirms("Supersedes the decision Poll")
	assert.Equal(t, events.StatusRetired, stored(v, "poll").Status)
}

func TestBrowserConfirmsAStaleMemoryAndUndoesThat(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll", "--files", "gone.go")
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.press("button", "Still holds")
	b.sees("dialog del", "gone.go")
	b.confirms("Confirms the decision Poll")
	b.sees(".empty", "No memory has outlived its files")
	b.visit("#/memory/poll")
	b.sees(".dates", "found to hold")

	b.visit("#/journal")
	b.press(".lead", "Confirmed")
	b.press("button", "Undo")
	b.confirms("Takes back a judgement of the decision Poll")
	b.counts("main button", 0)
}

func TestBrowserSettlesPairs(t *testing.T) {
	s := sandbox.New(t)
	for _, sentence := range []string{"Poll", "Take pushes", "The gateway allows 100 label uploads a minute", "The gateway allows 200 label uploads a minute"} {
		s.Run("daybook", "save", "-c", "decision", sentence)
	}
	v := startViewer(t, s)
	memory := func(id string) *events.Memory {
		return &events.Memory{Key: keyOf(stored(v, id)), Record: stored(v, id)}
	}
	judge := events.Command{Actor: events.Actor{Kind: events.ActorConsumer, Name: "cues"}, Now: events.At(sandbox.Epoch)}
	marks, err := judge.MarkPair(events.MemoryDisputed, events.ID(ulid.Make()), memory("poll"), memory("take-pushes"))
	require.NoError(t, err)
	j := openJournal(t, s)
	require.NoError(t, j.Append(t.Context(), marks))
	j.Close()
	b := openTab(v)

	b.visit("#/review")
	b.sees("section", "cannot both hold")
	b.press(".docket + .docket button", "Supersede the other")
	b.confirms("Supersedes the decision Poll")
	b.lacks("cannot both hold")
	b.press("button", "Keep both")
	b.confirms("Keeps the decision The gateway allows 200")
	b.sees(".empty", "No two memories are alike")
}

func TestBrowserListsWhatIsRecalledOftenOrNever(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Store shipments in PostgreSQL")
	s.Run("daybook", "save", "-c", "decision", "Paint the fence yellow")
	for range 20 {
		prompt(s, "Why do we store shipments in PostgreSQL?")
	}
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.sees("[data-row^=often]", "Recalled 20 times")
	b.press("[data-row^=never] button", "Still holds")
	b.confirms("Confirms the decision Paint the fence yellow")
	b.lacks("Never recalled")
}

func TestBrowserSaysWhatAnExpiryDoes(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "constraint", "Freeze")
	update(t, s, "freeze", `{"content": {"expires": "soon"}}`)
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.sees("[data-row^=expiry]", "will not expire by itself")
	b.press("[data-row^=expiry] a", "Edit")
	b.fills("content.expires", "after the sale")
	b.press("button", "Save")
	b.sees("[data-field='content.expires'] .problem", "not a date such as")
	b.fills("content.expires", "2020-01-31")
	b.press("button", "Save")
	b.confirms("Also retires the constraint Freeze. It has expired")
	b.sees(".heading .stamp", "retired")
}

func TestBrowserShowsCommitsAndSettlesAMassRemoval(t *testing.T) {
	for verb, status := range map[string]string{"Retire": "retired", "Keep": "active"} {
		t.Run(verb, func(t *testing.T) {
			s := sandbox.New(t)
			commit := func(subject string) {
				s.Run("git", "add", "--all")
				s.Run("git", "commit", "--quiet", "--author", "Bob <bob@example.com>", "--message", subject)
				s.Run("daybook", "wait")
			}
			addDecisions(s, 12)
			commit("Write down the <b>rules</b>")
			s.Run("git", "rm", "-rq", ".claude/memory/decisions")
			commit("Tidy up")
			b := openTab(startViewer(t, s))

			b.visit("#/memory/rule-2")
			b.sees(".history", "by Bob: Write down the <b>rules</b>")
			b.visit("#/review")
			b.sees(".reason", "removed the files of 12 memories")
			b.press("button", verb+" all 12")
			b.confirms("Rule 11")
			b.sees(".empty", "No draft waits for you")
			assert.Len(t, sandbox.JSON[[]*events.Record](s, "list", "--status", status), 12)
		})
	}
}
