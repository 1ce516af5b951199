//go:build unix

package acceptance

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/oldjournal"
	"daybook/internal/testing/sandbox"
	"daybook/tools/doctor"
)

// oldSecret is in lower case, so an id that is made from it gives all of it away.
var oldSecret = fmt.Sprintf("%x", sha256.Sum256(nil))[:24]

// newLeakyStore returns a store with a secret in each place where an earlier release could leave one.
func newLeakyStore(t *testing.T) *sandbox.Sandbox {
	s := newSandbox(t)
	token := "sk_" + "live_" + oldSecret
	oldjournal.Write(t, s, func(j *oldjournal.Journal) {
		j.Save(events.CategoryDecision, "Use "+token+", then charge the card", events.Notes{})
		j.Save(events.CategoryConstraint, "Reach the warehouse with password="+oldSecret, events.Notes{})
		j.Save(events.CategoryDecision, "Refund by hand", events.Notes{Cues: []string{"refund with (" + token + ")"}, NewCues: true})
		j.Save(events.CategoryDecision, "Invoice monthly", events.Notes{}, "we invoice with "+token+".")
		j.Save(events.CategoryDecision, "Deploy on Mondays", events.Notes{})

		draft := j.Append(j.Propose(j.Record(events.CategoryRunbook, "Pay with "+token+"."), events.Notes{}, events.Proposal{Draft: true}))
		held := j.Event(events.MemoryHeld)
		held.Cause, held.Body.CauseSeq, held.Body.Reason = draft.ID, draft.Seq, "is it "+token+"?"
		j.Append(held)
	})
	s.Run("daybook", "replay")
	return s
}

func TestAStoredSecretIsNeverPassedOn(t *testing.T) {
	s := newLeakyStore(t)
	hits := sandbox.JSON[[]api.SearchResult](s, "search", "charge the card")
	require.NotEmpty(t, hits)
	alias := hits[0].ID
	for _, args := range [][]string{
		{"export"}, {"export", "--format", "markdown"}, {"list"}, {"search", "charge warehouse"}, {"audit"}, {"review"}, {"show", alias},
		{"show", alias, "--at", "2"}, {"show", "refund-by-hand"}, {"why", alias}, {"diff", alias}, {"why", "invoice-monthly"},
	} {
		if len(args) < 2 || args[1] != "--format" {
			args = append(args, "--json")
		}
		out := s.Run("daybook", args...)
		assert.Contains(t, out, "REDACTED", args)
		assert.NotContains(t, out, oldSecret[:8], args)
	}
}

func TestRecallMasksAStoredSecret(t *testing.T) {
	s := newLeakyStore(t)
	for _, in := range []hookapi.Input{
		{Event: hookapi.SessionStart, Session: "a"},
		{Event: hookapi.UserPromptSubmit, Session: "b", Prompt: "how do we charge the card?"},
		{Event: hookapi.UserPromptSubmit, Session: "c", Prompt: "reach the warehouse"},
	} {
		out := s.Hook(in)
		require.NotNil(t, out.Specific, in.Prompt)
		assert.Contains(t, out.Specific.AdditionalContext, "REDACTED")
		assert.NotContains(t, out.Specific.AdditionalContext+out.SystemMessage, oldSecret[:8])
	}
}

func TestNewRulesChangeNoStoredFile(t *testing.T) {
	s := newLeakyStore(t)
	seq := waitForService(s)
	for path, text := range files(t, s.Path(memoryDir+"decisions")) {
		s.Write(memoryDir+"decisions/"+path, strings.ReplaceAll(text, "\n", "\r\n"))
	}
	before := files(t, s.Path(memoryDir))
	s.Run("daybook", "stop")
	assert.Equal(t, seq, waitForService(s))
	assert.Equal(t, before, files(t, s.Path(memoryDir)))
	assert.True(t, sandbox.JSON[api.Verified](s, "verify").OK)
}

func TestDoctorsFixesRemoveEveryStoredSecret(t *testing.T) {
	s := newLeakyStore(t)
	examine := func() (details string, fixes []string) {
		var result struct{ Findings []doctor.Finding }
		require.NoError(t, json.Unmarshal([]byte(s.Try("", "daybook", "doctor", "--json").Stdout), &result))
		for _, f := range result.Findings {
			if f.Check == "secrets" {
				details, fixes = details+f.Detail+"\n", append(fixes, f.Fix)
			}
		}
		return details, fixes
	}
	details, fixes := examine()
	for _, want := range []string{
		`decision/use-redacted-\w+ holds a secret \(stripe-access-token\)\.`, `constraint/reach-the-warehouse-\S+ holds a secret`,
		`refund-by-hand holds a secret \(stripe-access-token\)\.`, `invoice-monthly holds .* or a draft`, `\(memory.proposed\) holds a secret`,
	} {
		assert.Regexp(t, want, details)
	}
	assert.NotContains(t, details, "mondays")
	assert.NotContains(t, fmt.Sprint(details, fixes), oldSecret[:8])

	for _, fix := range fixes {
		s.Run("sh", "-c", fix)
	}
	details, _ = examine()
	assert.Equal(t, "the journal holds none\n", details)
	assert.Len(t, list(s, "active"), 5)
	s.Run("daybook", "stop")
	assert.Empty(t, s.FilesWith(oldSecret[:8]))
}

func TestAMemoryWhoseIDSpellsASecretCanOnlyBeErased(t *testing.T) {
	s := newLeakyStore(t)
	alias := sandbox.JSON[[]api.SearchResult](s, "search", "charge the card")[0].ID
	view := memoryDir + "decisions/use-sk-live-" + oldSecret + "-then-charge-the-card.json"
	s.Run("git", "add", "-f", ".claude")
	s.Run("git", "commit", "-q", "-m", "Memories")
	s.Run("git", "worktree", "add", "-q", "-b", "feature", filepath.Join(s.Home, "linked"))

	const refusal = "its id was made from a secret"
	assert.Contains(t, s.Try("", "daybook", "retire", alias).Stderr, refusal)
	assert.Contains(t, s.Try(`{"title": "Charge the card"}`, "daybook", "update", alias, "-").Stderr, refusal)
	text, err := os.ReadFile(s.Path(view))
	require.NoError(t, err)
	s.Write(view, strings.ReplaceAll(string(text), "the card\"", "the account\""))
	s.Run("daybook", "config", "set", "categories.decision.max_retained", "1")
	waitForService(s)

	left := s.Run("daybook", "list", "--json")
	assert.Contains(t, left, alias)
	assert.NotContains(t, left, "invoice-monthly", "the limit still retires the others")
	assert.NotContains(t, left+s.Run("daybook", "audit", "--json")+s.Run("daybook", "status"), oldSecret[:8])

	unreached := sandbox.JSON[api.Erased](s, "erase", alias, "--yes").Unreached
	assert.Contains(t, unreached, filepath.Join(s.Home, "linked", view))
	assert.Contains(t, unreached, filepath.Join(s.Home, "linked", memoryDir, "index.md"))
}
