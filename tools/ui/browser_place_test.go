//go:build browser

package ui_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/stretchr/testify/assert"

	"daybook/internal/testing/sandbox"
)

// comesBackToItsPlace follows the link that has the focus, and checks that Back finds it as it was left.
func (b *tab) comesBackToItsPlace(meanwhile func()) {
	b.t.Helper()
	const link, top = `document.activeElement.getAttribute("href")`, `document.activeElement.getBoundingClientRect().top`
	wantLink, wantTop := evaluate[string](b, link), evaluate[float64](b, top)
	assert.Positive(b.t, evaluate[float64](b, `scrollY`))
	b.turns(`document.activeElement.click()`)
	meanwhile()
	b.back()
	assert.Equal(b.t, wantLink, evaluate[string](b, link))
	assert.InDelta(b.t, wantTop, evaluate[float64](b, top), 2)
}

func TestBrowserKeepsThePlaceInTheJournal(t *testing.T) {
	s := sandbox.New(t)
	addDecisions(s, 120)
	s.Run("daybook", "wait")
	b := openTab(startViewer(t, s))

	b.visit("#/journal")
	b.press("button", "Earlier entries")
	b.finds("[data-row='20'] .lead:focus")
	b.types("jjk")
	b.finds("[data-row='19'] .lead:focus")
	b.comesBackToItsPlace(func() { s.Run("daybook", "retire", "rule-1") })
	b.reload()
	b.finds("[data-row='19'] .lead:focus")
}

func TestBrowserFiltersTakeWhatThePagePrints(t *testing.T) {
	s := sandbox.New(t)
	v := startViewer(t, s, "GIT_AUTHOR_NAME=Ada Lovelace")
	s.Run("daybook", "save", "-c", "decision", "Poll")
	s.Env = append(s.Env, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=7c1f09be-39af-4582-8237-cb81befe60cf")
	s.Run("daybook", "save", "-c", "runbook", "Restart")
	b := openTab(v)
	filter := func(page, name, text string) {
		b.visit("#/" + page)
		b.fills(name, text)
		b.types("\r")
	}

	b.visit("#/entry/3")
	printed := b.texts(".record a[href^='#/journal']")
	assert.Equal(t, []string{"claude (agent)", "session 7c1f09be"}, printed)
	for _, typed := range [][2]string{{"actor", printed[0]}, {"actor", "Claude"}, {"actor", "dedup (consumer)"}, {"session", printed[1]}, {"session", "7c1f09be"}} {
		filter("journal", typed[0], typed[1])
		b.counts(".timeline .row", 2)
	}
	for _, typed := range []string{"2,319", "2.319", "2\u202f319", "entry 2,319"} {
		filter("memories", "at", typed)
		b.sees(".failed", "there is no event 2319")
	}
}

func TestBrowserReadsATimeInItsOwnZone(t *testing.T) {
	s := sandbox.New(t)
	for hour, title := range []string{"First", "Second"} {
		s.StopClock(sandbox.Epoch.Add(time.Duration(hour)*time.Hour + 30*time.Second))
		s.Run("daybook", "save", "-c", "decision", title)
	}
	b := openTab(startViewer(t, s))
	send(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	b.reload()
	b.press("a", "First")
	b.sees(".dates", "Dec 26, 2026, 18:00")

	for typed, seq := range map[string]int{
		"Dec 26, 2026, 18:00": 2, "26 Dec 2026 at 18:00": 2, "2026-12-26T18:30": 2, "2026-12-26T09:30Z": 2, "Saturday, December 26, 2026": 4,
	} {
		b.visit("#/memories")
		b.fills("at", typed)
		b.types("\r")
		b.sees(".past", fmt.Sprint("entry ", seq))
	}
}

func TestBrowserCountsWhatFitsTheSearchAndTheTag(t *testing.T) {
	s := sandbox.New(t)
	addDecisions(s, 5)
	s.Run("daybook", "save", "-c", "runbook", "Restart the Zookeeper ensemble")
	b := openTab(startViewer(t, s))
	tabs := func() []string { return b.texts(".tabs a")[:5] }

	b.visit("#/memories?tag=group-1")
	assert.Equal(t, []string{"All 2", "Decision 2", "Constraint 0", "Preference 0", "Runbook 0"}, tabs())
	b.visit("#/memories?category=decision")
	b.fills("q", "zookeeper")
	b.sees(".empty", "Nothing matches")
	assert.Equal(t, []string{"All 1", "Decision 0", "Constraint 0", "Preference 0", "Runbook 1"}, tabs())
}

func TestBrowserDropsErasedTextFromOpenPages(t *testing.T) {
	s := sandbox.New(t)
	b := openTab(startViewer(t, s))
	for i, page := range []string{"journal", "memories?at=0s", "memory/okapi2"} {
		word := fmt.Sprint("okapi", i)
		s.Run("daybook", "save", "-c", "decision", word)
		b.visit("#/" + page)
		b.sees("main", word)
		s.Run("daybook", "erase", word, "--yes")
		b.counts(".subject, .memory, .record", 0)
		assert.NotContains(t, evaluate[string](b, `document.title`), word)
	}
}
