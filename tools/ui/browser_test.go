//go:build browser

package ui_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

func TestBrowserSearchesReadsHistoryAndRetires(t *testing.T) {
	s := sandbox.New(t)
	s.AddSampleStore()
	s.Run("daybook", "save", "-c", "constraint", "Uploads are limited to 10 megabytes")
	const id = "uploads-are-limited-to-10-megabytes"
	update(t, s, id, `{"content": {"rule": "Uploads are limited to 25 megabytes"}}`)
	b := openTab(startViewer(t, s))
	b.sees(".memory", "PostgreSQL")

	b.types("/megabytes")
	b.counts(".memory", 1)
	b.press(".memory a", "Uploads")
	b.sees(".record", "Uploads are limited to 25 megabytes")
	b.counts(".history .row", 2)
	assert.Equal(t, []string{"DEL 10", "INS 25"},
		evaluate[[]string](b, `[...document.querySelectorAll(".history :is(del, ins)")].map((e) => e.tagName + " " + e.textContent)`))

	b.press("button", "Retire")
	b.sees("dialog[open]", "Retires the constraint Uploads")
	b.types("The limit is gone\r")
	b.sees(".history [data-type='memory.retired']", "The limit is gone")
	b.sees(".heading .stamp", "retired")
	line := lastLine(t, s)
	assert.Equal(t, []string{"memory.retired", "user:tester", id}, []string{string(line.Type), line.Actor.String(), line.Memory})

	b.press(".spine a", "Journal")
	b.sees(".timeline [data-type='memory.retired']", "The limit is gone")
	s.Run("daybook", "restore", id, "--reason", "The limit is back")
	b.sees(".timeline .fresh[data-type='memory.restored']", "The limit is back")

	b.press(".timeline [data-type='memory.created'] .quiet a", "entry")
	b.sees(".heading .stamp", "Proposed")
	b.sees("section [data-type='memory.created']", "Uploads")
}

func TestBrowserFiltersAndPagesTheJournal(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "agents", "start", "planner", "Plan it", "--session", "monday")
	addDecisions(s, 120)
	s.Run("daybook", "wait")
	b := openTab(startViewer(t, s))

	b.press("a", "Next")
	b.sees(".total", "51–100 of 120 memories")

	b.visit("#/journal")
	b.counts(".timeline .row", 100)
	b.press("button", "Earlier entries")
	b.counts(".timeline .row", 121)
	for _, filter := range []string{"session=monday", "actor=user:tester", "type=agent"} {
		b.visit("#/journal?" + filter)
		b.counts(".timeline .row", 1)
	}

	b.visit("#/journal?type=memory.archived")
	b.sees(".empty", "No entry matches")
	s.Run("daybook", "retire", "rule-1")
	s.Run("daybook", "archive", "rule-2")
	b.sees(".timeline .row", "Rule 2")
	b.counts(".timeline .row, .empty", 1)
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	const markup = `<img src=x onerror="faults.push('ran')"><script>faults.push('ran')</script>`
	quoted, err := json.Marshal(markup)
	require.NoError(t, err)
	s := sandbox.New(t)
	saved := s.Try(fmt.Sprintf(`{"category": "decision", "id": "markup", "title": %s, "tags": ["<b>tag</b>"], "related_files": ["<i>file</i>"],
		"content": {"status": "accepted", "context": %[1]s, "decision": %[1]s, "rationale": [%[1]s],
		"alternatives": [{"option": %[1]s, "rejected_reason": "[link](javascript:alert(1))"}]}}`, quoted), "daybook", "save", "-")
	require.Zero(t, saved.Code, saved.Stderr)
	update(t, s, "markup", fmt.Sprintf(`{"content": {"consequences": [%s]}}`, quoted))
	s.Run("daybook", "archive", "markup", "--reason", markup)
	s.Run("daybook", "agents", "start", "planner", markup)
	b := openTab(startViewer(t, s, "GIT_AUTHOR_NAME="+markup))

	for _, page := range []string{"memories?status=all", "memory/markup", "journal", "entry/3", "agents", "edit/markup"} {
		b.visit("#/" + page)
		b.sees("main", markup)
		b.counts(`main :is(img, script, [onerror], a:not([href^="#/"]))`, 0)
	}
}

func TestBrowserReadsEveryCategoryAtPhoneWidth(t *testing.T) {
	s := sandbox.New(t)
	s.AddSampleStore()
	b := openTab(startViewer(t, s))
	b.do(chromedp.EmulateViewport(360, 740))
	fits := func(page string) {
		b.visit("#/" + page)
		b.counts(".failed", 0)
		assert.LessOrEqual(t, evaluate[int](b, `document.documentElement.scrollWidth`), 360, page)
	}

	for _, record := range sandbox.JSON[[]*events.Record](s, "list", "--status", "all") {
		fits("edit/" + record.Name())
		fits("memory/" + record.Name())
		shown := evaluate[string](b, `[...document.querySelectorAll(".record .text")].map((e) => [...e.childNodes]
			.map((n) => (n.nodeName === "CODE" ? "\x60" + n.textContent + "\x60" : n.textContent)).join("")).join("\n")`)
		for _, section := range record.Sections() {
			for _, line := range section.Lines {
				if section.Name == "examples" {
					_, line, _ = strings.Cut(line, ": ")
				}
				assert.True(t, section.Fixed || strings.Contains(shown, line), "%s does not show its %s", record.ID, section.Name)
			}
		}
	}
	for _, page := range []string{"memories", "journal", "entry/1", "review", "agents", "report"} {
		fits(page)
	}
}

func TestBrowserSaysWhatToDoWhenThereIsNothing(t *testing.T) {
	s := sandbox.New(t)
	b := openTab(startViewer(t, s))
	for _, page := range []string{"journal", "review", "agents", "report", "memories"} {
		b.visit("#/" + page)
		b.finds(".empty:not(.failed)")
	}
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	b.sees(".memory", "Use PostgreSQL")

	b.visit("#/memory/nothing")
	b.sees(".failed", "no such memory")
	b.stop()
	b.sees("#pulse", "Stopped")
}

func TestBrowserDiffsKeepBothTexts(t *testing.T) {
	s := sandbox.New(t)
	b := openTab(startViewer(t, s))
	diff := func(before, after string) string {
		return evaluate[string](b, fmt.Sprintf(`import("./core/diff.js").then(({ diffWords }) => diffWords(%q, %q)
			.map(({ change, items }) => ({ same: "", removed: "-", added: "+" })[change] + "[" + items.join("") + "]").join(""))`, before, after))
	}
	assert.Equal(t, "[a b]", diff("a b", "a b"))
	assert.Equal(t, "+[new]", diff("", "new"))
	assert.Equal(t, "-[old]", diff("old", ""))
	assert.Equal(t, "-[one ]+[two ][and ]-[three ]+[four ][more]", diff("one and three more", "two and four more"))
	assert.Equal(t, "[a ]+[a ][b]", diff("a b", "a a b"))
	long := strings.Repeat("word ", 2000)
	assert.Equal(t, "-[a "+long+"b]+[c "+long+"d]", diff("a "+long+"b", "c "+long+"d"), "too long to align")
}

func TestBrowserVisitsThePastAndUndoes(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	update(t, s, "poll-the-carriers", `{"title": "Take pushes"}`)
	b := openTab(startViewer(t, s))

	b.visit("#/entry/2")
	b.press("a", "The store as of this entry")
	b.press(".memory h2 a", "Poll the carriers")
	b.sees(".heading .past", "entry 2")
	b.counts(".heading button", 0)
	b.press("a", "Return to the present")
	b.sees("h1", "Take pushes")

	b.press(".history [data-type='memory.updated'] button", "Undo")
	b.confirms("Changes the decision Take pushes")
	b.sees("h1", "Poll the carriers")
	line := lastLine(t, s)
	assert.Equal(t, []any{"user:tester", events.RuleUndo, uint64(3)}, []any{line.Actor.String(), line.Rule, line.CauseSeq})

	b.press("button", "Archive")
	b.sees("dialog[open]", "Poll the carriers")
	update(t, s, "poll-the-carriers", `{"title": "Changed meanwhile"}`)
	b.types("\r")
	b.sees("dialog .problem", "Something has changed meanwhile, so nothing was done")
	b.confirms("Archives the decision Changed meanwhile")
}

func TestBrowserChartsAgentsAndTheReport(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "agents", "start", "planner", "Plan it")
	s.SetClock(sandbox.Epoch.Add(time.Hour))
	s.Run("daybook", "agents", "complete", "planner", "Three steps")
	s.Run("daybook", "agents", "start", "reviewer", "Review it")
	b := openTab(startViewer(t, s))

	b.visit("#/agents")
	b.sees(".gantt .row", "running")
	s.SetClock(sandbox.Epoch.Add(4 * time.Hour))
	s.Run("daybook", "agents", "fail", "reviewer", "Out of context")
	b.sees(".gantt .row", "Out of context")
	assert.InDeltaSlice(t, []float64{0, 25, 25, 75}, evaluate[[]float64](b, `[...document.querySelectorAll(".gantt rect")]
		.flatMap((bar) => ["x", "width"].map((name) => parseFloat(bar.getAttribute(name))))`), 2)

	s.Run("daybook", "save", "-c", "decision", "Store shipments in PostgreSQL")
	require.Eventually(t, func() bool { // a hook gives up on a machine that is busy
		prompt := `{"hook_event_name": "UserPromptSubmit", "session_id": "` + rand.Text() + `", "prompt": "Why do we store shipments in PostgreSQL?"}`
		return strings.Contains(s.Try(prompt, "daybook-hook").Stdout, "PostgreSQL")
	}, patience, 100*time.Millisecond)
	b.visit("#/report")
	b.sees(".bars a", "Store shipments in PostgreSQL")
	b.sees(".bars", "UserPromptSubmit")
	b.sees(".columns title", "Dec 26: recalled")
}
