//go:build browser

package ui_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

// hold proposes drafts as capture does when it is unsure of them.
func hold(t *testing.T, s *sandbox.Sandbox, drafts ...events.Draft) {
	j := openJournal(t, s)
	capture := events.Command{Actor: events.Actor{Kind: events.ActorConsumer, Name: "capture", Session: "monday"}, Now: events.At(sandbox.Epoch)}
	var batch []events.Event
	for _, d := range drafts {
		d.Proposal.Draft, d.Proposal.Doubt = true, "only the assistant said it"
		batch = append(batch, capture.Offer(d))
	}
	require.NoError(t, j.Append(t.Context(), batch))
	j.Close()
	s.Run("daybook", "wait")
}

func draft(t *testing.T, category events.Category, sentence string) events.Draft {
	record, err := events.FromSentence(category, sentence)
	require.NoError(t, err)
	return events.Draft{Record: record, Proposal: events.Proposal{Evidence: []string{"Let us " + strings.ToLower(sentence)}}}
}

func keyOf(r *events.Record) events.Key { return events.KeyOf(r.Category, r.ID, r.CreatedAt) }

func retiring(record *events.Record) events.Draft {
	return events.Draft{Target: keyOf(record), Proposal: events.Proposal{Retire: true, Revision: 1}}
}

func TestBrowserWorksThroughTheReviewQueue(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "constraint", "The gateway allows 100 label uploads a minute")
	hold(t, s, draft(t, events.CategoryDecision, "Cache the rates"), draft(t, events.CategoryDecision, "Drop the ledger"),
		draft(t, events.CategoryConstraint, "The gateway allows 200 label uploads a minute"))
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.sees(".empty", "No two memories are alike")
	b.types("jj")
	b.sees(".lead:focus", "Drop the ledger")
	b.press(".docket:focus-within button", "Reject")
	b.sees("dialog[open]", "The draft about Drop the ledger is dropped")
	b.types("We need it\r")
	b.sees(".lead:focus", "200 label uploads")
	line := lastLine(t, s)
	assert.Equal(t, []string{"memory.rejected", "user:tester", "We need it"}, []string{string(line.Type), line.Actor.String(), line.Reason})

	b.press("button", "Accept")
	b.confirms("Creates the decision Cache the rates")
	b.sees(".lead:focus", "200 label uploads")
	assert.Equal(t, "user:tester", lastLine(t, s).Author.String())
	b.press("button", "Accept")
	b.confirms("Creates the constraint")
	b.sees(".empty", "No draft waits for you")

	b.sees(".pair .sheet", "allows 100")
	b.sees(".pair .sheet", "allows 200")
	b.press(".pair button", "Retire")
	b.confirms("Retires the constraint The gateway")
	b.sees(".empty", "No two memories are alike")
}

func TestBrowserSaysWhatAcceptingADraftDoes(t *testing.T) {
	s := sandbox.New(t)
	for _, sentence := range []string{"Rate limit", "No IPv6", "No cookies"} {
		s.Run("daybook", "save", "-c", "constraint", sentence)
	}
	v := startViewer(t, s)
	sameTitle := draft(t, events.CategoryConstraint, "Rate limit of 200")
	sameTitle.Record.Title = "Rate limit"
	hold(t, s, sameTitle, retiring(stored(v, "no-ipv6")), retiring(stored(v, "no-cookies")))
	update(t, s, "no-cookies", `{"tags": ["web"]}`)
	assert.Contains(t, s.Run("daybook", "review"), "update constraint/rate-limit")
	b := openTab(v)

	b.visit("#/review")
	b.sees(".docket .problem", "no-cookies has changed since this was drafted")
	assert.Equal(t, []string{"Accept and overwrite", "Reject", "Accept and retire", "Reject", "Reject"}, b.texts("section:first-child .docket button"))
	b.sees(".docket ins", "200")
	b.press("button", "Accept and overwrite")
	b.sees("dialog ins", "200")
	b.confirms("Overwrites the constraint Rate limit")
	b.lacks("Accept and overwrite")
	b.press("button", "Accept and retire")
	b.confirms("Retires the constraint No IPv6")
	assert.Equal(t, events.StatusRetired, stored(v, "no-ipv6").Status)
}

func TestBrowserUnrollsReviewAndKeepsThePlace(t *testing.T) {
	s := sandbox.New(t)
	for i := range 54 {
		pair := fmt.Sprintf("alpha%[1]d beta%[1]d gamma%[1]d delta%[1]d", i/2)
		s.Write(fmt.Sprintf(".claude/memory/decisions/twin-%d.json", i), fmt.Sprintf(`{"category": "decision", "title": "%s %d",
			"content": {"status": "accepted", "context": "not stated", "decision": %[1]q, "rationale": ["not stated"]}}`, pair, i%2))
	}
	hold(t, s, draft(t, events.CategoryDecision, "Cache the rates"))
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.counts(".pair", 25)
	for i := range 5 {
		b.types("j")
		assert.Equal(t, i, evaluate[int](b, `[...document.querySelectorAll(".lead")].indexOf(document.activeElement)`))
	}
	b.press("button", "Show more")
	b.counts(".pair", 27)
	b.finds(".row:nth-of-type(26) .lead:focus")
	b.comesBackToItsPlace(func() {})
}

func TestBrowserSettlesAConflict(t *testing.T) {
	s := teamSandbox(t)
	b := openTab(startViewer(t, s))

	b.visit("#/review")
	b.sees(".reason", "This change by teammate lost")
	b.sees(".sheet", "retired")
	b.press("button", "Reject")
	b.sees("dialog[open]", "stays as it is, and the conflict is closed")
	b.press("dialog button", "Cancel")
	b.press("button", "Accept")
	b.confirms("Retires the runbook Restart the label queue")
	b.lacks("This change by teammate lost")
	assert.Contains(t, s.Run("daybook", "list", "--status", "retired"), "restart-the-queue")
}
