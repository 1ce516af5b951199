//go:build browser

package ui_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// teamSandbox returns a project with a journal that has been synced with a teammate, and has a conflict.
func teamSandbox(t *testing.T) *sandbox.Sandbox {
	s := sandbox.New(t)
	backup, err := filepath.Abs("../../internal/testing/acceptance/testdata/golden/format1-team/backup.daybook")
	require.NoError(t, err)
	s.Run("daybook", "recover", backup)
	return s
}

// capture writes the events of a capture that drew one draft from a conversation.
func capture(t *testing.T, s *sandbox.Sandbox, at time.Time, usd float64, d events.Draft) {
	j := openJournal(t, s)
	defer j.Close()
	cmd := events.Command{Actor: events.Actor{Kind: events.ActorConsumer, Name: "capture", Session: "monday"}, Now: events.At(at)}
	write := func(e events.Event, details *events.Capture) events.Ref {
		e.Body.Capture = details
		batch := []events.Event{e}
		require.NoError(t, j.Append(t.Context(), batch))
		return batch[0].Ref()
	}
	request := write(cmd.Event(events.CaptureRequested), &events.Capture{Stretch: &events.Stretch{Transcript: "/talks/monday.jsonl", To: 1}})
	cmd.Cause = request
	cmd.Cause = write(cmd.Event(events.CaptureDrafted), &events.Capture{Drafter: "claude", Model: "haiku", USD: usd, Drafts: []events.Draft{d}})
	write(cmd.Offer(d), nil)
	cmd.Cause = request
	write(cmd.Event(events.CaptureCompleted), &events.Capture{USD: usd, Outcomes: map[string]int{"created": 1}})
}

func prompt(s *sandbox.Sandbox, text string) {
	s.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: rand.Text(), Prompt: text})
}

func TestBrowserShowsTheEvidenceOfACapturedMemory(t *testing.T) {
	s := sandbox.New(t)
	capture(t, s, sandbox.Epoch, 0.01, draft(t, events.CategoryDecision, "Cache the rates"))
	b := openTab(startViewer(t, s))

	b.press(".memory a", "Cache the rates")
	b.sees("blockquote", "Let us cache the rates")
	b.sees(".quiet", "Drafted by claude (haiku) from /talks/monday.jsonl")
	b.press(".history a", "entry 3")
	b.sees("h1", "Entry 3")
	b.sees("blockquote", "Let us cache the rates")
	b.finds("section [data-type='capture.requested']")
}

func TestBrowserShowsAPulledEntry(t *testing.T) {
	b := openTab(startViewer(t, teamSandbox(t)))

	b.visit("#/journal?actor=teammate")
	b.press("[data-row='11'] a", "Created")
	b.sees(".record", "teammate, through dedup (consumer) · pulled from teammate")
	b.sees("section .record", "Rule")
	b.lacks("caused by") // Its cause has a number in the teammate's journal only.
}

func TestBrowserShowsAMemorysOwnPastAndThatItIsStale(t *testing.T) {
	s := sandbox.New(t)
	s.Write("poll.go", "package poll")
	s.Write(".claude/memory/decisions/poll.json", `{"category": "decision", "title": "Poll", "related_files": ["poll.go"],
		"created_at": "2024-03-01T10:00:00Z", "updated_at": "2025-06-02T11:30:00Z",
		"changes": [{"date": "2025-06-02T11:30:00Z", "summary": "The carrier complained", "field": "content.decision", "old_value": "Each minute", "new_value": "Hourly"}],
		"content": {"status": "accepted", "context": "c", "decision": "Hourly", "rationale": ["r"]}}`)
	b := openTab(startViewer(t, s))

	b.press(".memory a", "Poll")
	b.sees(".dates", "Written Mar 1, 2024, 10:00, last changed Jun 2, 2025, 11:30")
	b.sees(".log .row", "Jun 2, 2025 11:30The carrier complainedEach minute Hourly")
	b.sees(".history .lead", "Adopted")
	b.counts(".stale", 0)

	require.NoError(t, os.Remove(s.Path("poll.go")))
	b.reload()
	b.sees(".stale", "poll.go is gone")
	b.press("button", "Still holds")
	b.confirms("Confirms the decision Poll")
	b.counts(".stale", 0)
}

func TestBrowserShowsShortRunsOfALongSession(t *testing.T) {
	s := sandbox.New(t)
	for i, agent := range []string{"planner", "reviewer"} {
		start := sandbox.Epoch.Add(time.Duration(i) * 5 * time.Hour)
		s.StopClock(start)
		s.Run("daybook", "agents", "start", agent, "Work", "--session", "monday")
		s.StopClock(start.Add(20 * time.Second))
		s.Run("daybook", "agents", "complete", agent, "Done", "--session", "monday")
	}
	b := openTab(startViewer(t, s))

	b.visit("#/agents")
	b.sees(".gantt .row", "09:00:00 to 09:00:20")
	b.sees(".gantt .row", "14:00:00 to 14:00:20")
	assert.InDeltaSlice(t, []float64{0, 45, 55, 45}, evaluate[[]float64](b, `[...document.querySelectorAll(".gantt rect")]
		.flatMap((bar) => ["x", "width"].map((name) => parseFloat(bar.getAttribute(name))))`), 1)
	b.finds(".gantt .cut")
}

func TestBrowserReportsOnManyDays(t *testing.T) {
	s := sandbox.New(t)
	capture(t, s, sandbox.Epoch.AddDate(0, 0, -20), 0.0044, draft(t, events.CategoryDecision, "Store shipments in PostgreSQL"))
	s.Run("daybook", "wait")
	for day := -6; day <= 0; day++ {
		s.SetClock(sandbox.Epoch.AddDate(0, 0, day))
		prompt(s, "Please paint the garden fence yellow")
	}
	b := openTab(startViewer(t, s))

	b.visit("#/report?days=30")
	b.sees(".figures", "prompts7")
	prompt(s, "Why do we store shipments in PostgreSQL?")
	b.sees(".figures", "prompts8")

	prompts := b.texts("section:first-of-type .columns title")
	require.Len(t, prompts, 30)
	assert.Equal(t, []string{"Dec 12: no longer in the log", "Dec 13: recalled 0, silent 0"}, prompts[15:17])
	assert.Equal(t, []string{"Dec 25: recalled 0, silent 1", "Dec 26: recalled 1, silent 1"}, prompts[28:])
	b.sees(".columns title", "Dec 6: spent $0.0044")

	printed, shown := s.Try("", "daybook", "report", "--days", "30").Stdout, strings.Join(b.texts(".figures dd"), " ")
	for _, figure := range []string{"12%", "88%", "$0.0044"} {
		assert.Contains(t, printed, figure)
		assert.Contains(t, shown, figure)
	}
	assert.Contains(t, printed, "keeps nothing from before")
}

func TestBrowserRoundsAsTheCommandsDo(t *testing.T) {
	b := openTab(startViewer(t, sandbox.New(t)))
	for _, n := range []float64{0, 0.00005, 0.005, 0.125, 0.145, 0.15, 0.25, 0.375, 0.995, 2.35, 12.25, 12.75} {
		assert.Equal(t, fmt.Sprintf("%.0f%% %.1f ms $%.4f", 100*n, n, n), strings.ReplaceAll(evaluate[string](b,
			fmt.Sprintf(`import("./core/format.js").then((f) => [f.percentage, f.millis, f.dollars].map((spell) => spell(%v)).join(" "))`, n)), ",", ""))
	}
}
