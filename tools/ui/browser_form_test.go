//go:build browser

package ui_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

func stored(v *viewer, id string) *events.Record {
	v.t.Helper()
	return call[api.Shown](v, "show", fmt.Sprintf(`{"id": %q}`, id)).Record
}

func TestBrowserWritesEveryFieldOfEveryCategory(t *testing.T) {
	s := sandbox.New(t)
	b := openTab(startViewer(t, s))
	for _, category := range events.Categories() {
		b.visit("#/memories?category=" + string(category))
		b.press("a", "New")
		b.fills("title", "My "+category.Words())
		names := evaluate[[]string](b, `document.querySelectorAll("[name^='add content']").forEach((add) => add.click());
			[...document.querySelectorAll("textarea")].map((box) => box.name).filter((name) => name !== "content.expires")`)
		require.NotEmpty(t, names)
		for _, name := range names {
			b.fills(name, "<b>"+name+"</b>\nsecond line")
		}
		b.press("button", "Save")
		b.sees("h1", "My "+category.Words())
		b.sees("#slip", "Saved")
		for _, name := range names {
			assert.Contains(t, strings.Join(b.texts(".record .text"), ""), "<b>"+name+"</b>\nsecond line")
		}
	}
	assert.Equal(t, "user:tester", lastLine(t, s).Author.String())
}

func TestBrowserPutsErrorsBesideTheirFields(t *testing.T) {
	s := sandbox.New(t)
	b := openTab(startViewer(t, s))
	problem := func(field, text string) { b.sees("[data-field='"+field+"']:has([aria-invalid]) .problem", text) }

	b.visit("#/new/runbook")
	b.fills("confidence", "sure")
	b.press("button", "Save")
	problem("title", "should not be empty")
	problem("content.steps", "should not be empty")
	problem("confidence", "a number from 0 to 1")
	b.finds("[name=title]:focus")

	b.fills("title", strings.Repeat("x", 121))
	b.fills("content.steps[0]", "Drain it")
	b.fills("confidence", "90%")
	b.fills("tags", "a,b,c,d,e,f,g,h,i,j,k,l,m")
	b.press("button", "Save")
	problem("title", "at most 120 characters, not 121")
	problem("tags", "at most 12, not 13")
	b.counts("[aria-invalid]", 2)

	b.fills("tags", "#Queue, ops")
	b.fills("title", "Restart the queue")
	b.types("\r")
	b.sees("h1", "Restart the queue")
	record := stored(b.viewer, "restart-the-queue")
	assert.Equal(t, &events.Runbook{Trigger: events.Unstated, Steps: []string{"Drain it"}, Verification: events.Unstated}, record.Content)
	assert.Equal(t, []any{[]string{"ops", "queue"}, events.Confidence(0.9)}, []any{record.Tags, *record.Confidence})
}

func TestBrowserEditsOnlyWhatWasChanged(t *testing.T) {
	s := sandbox.New(t)
	s.Write("queue.go", "package queue")
	s.Run("daybook", "save", "-c", "runbook", "Restart the queue")
	update(t, s, "restart-the-queue", `{"tags": ["ops", "wrong"], "related_files": ["queue.go"],
		"content": {"steps": ["Start it", "Stop it", "Pray"], "symptoms": ["one\r\ntwo"], "root_cause": "Gremlins"}}`)
	b := openTab(startViewer(t, s))

	b.press("a", "Restart the queue")
	b.press("a", "Edit")
	b.press("[aria-label='Remove Steps 3']", "")
	b.press("[aria-label='Move Steps 2 up']", "")
	b.press("[aria-label='Remove Files 1']", "")
	b.fills("tags", "ops")
	b.fills("content.root_cause", "")
	b.fills("reason", "Wrong order")
	b.types("\r")
	b.sees(".history", "Wrong order")

	record := stored(b.viewer, "restart-the-queue")
	assert.Equal(t, &events.Runbook{
		Trigger: events.Unstated, Steps: []string{"Stop it", "Start it"}, Symptoms: []string{"one\r\ntwo"}, Verification: events.Unstated,
	}, record.Content)
	assert.Equal(t, []string{"ops"}, record.Tags)
	assert.Empty(t, record.RelatedFiles)
	b.lacks("unsaved")
}

func TestBrowserKeepsWhatWasTyped(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	b := openTab(startViewer(t, s))

	b.visit("#/new/decision")
	b.fills("title", "Half a thought")
	b.fills("content.decision", "We will")
	b.press("nav a", "Runbook")
	b.finds("[name='content.trigger']")
	b.holds("title", "Half a thought")
	b.back()
	b.reload()
	b.holds("content.decision", "We will")
	b.press("button", "Discard")
	b.press("a", "New")
	b.holds("title", "")

	b.visit("#/memory/decision/poll-the-carriers")
	b.press("a", "Edit")
	b.fills("content.decision", "Take pushes")
	b.back()
	b.press("a", "Edit (unsaved)")
	b.holds("content.decision", "Take pushes")

	s.Run("daybook", "stop")
	b.sees("#pulse", "stopped")
	s.Run("daybook", "erase", "poll-the-carriers", "--yes")
	b.sees(".failed", "no such memory")
	b.sees("section", "Take pushes")
}

func TestBrowserMergesAnEditWithAChangeMadeMeanwhile(t *testing.T) {
	for name, outOfSight := range map[string]bool{"seen live": false, "found on saving": true} {
		t.Run(name, func(t *testing.T) {
			s := sandbox.New(t)
			s.Run("daybook", "save", "-c", "decision", "Poll")
			b := openTab(startViewer(t, s))
			b.visit("#/edit/decision/poll")
			if outOfSight { // The tab ends the call that it has open, and makes no other.
				evaluate[bool](b, `Object.defineProperty(document, "hidden", { value: true }).hidden`)
				s.Run("daybook", "save", "-c", "runbook", "Restart")
				b.sees("#pulse", "entry 4")
				s.Run("daybook", "wait")
			}
			b.fills("title", "My title")
			b.fills("content.decision", "My decision")
			update(t, s, "poll", `{"title": "Their title", "content": {"decision": "Their decision", "context": "Their context"}}`)
			if outOfSight {
				b.press("button", "Save")
				b.sees("[role=alert]", "Nothing was saved")
			}
			b.sees("[data-field='content.decision'] .clash", "Their decision")
			b.holds("content.context", "Their context")
			b.holds("content.decision", "My decision")

			b.reload()
			b.press("[data-field=title] button", "Take theirs")
			b.press("button", "Save")
			b.sees("[data-field='content.decision'] .problem", "choose which to keep")
			b.press("button", "Keep mine")
			b.press("button", "Save")
			b.sees("h1", "Their title")
			decision := stored(b.viewer, "poll").Content.(*events.Decision)
			assert.Equal(t, []string{"My decision", "Their context"}, []string{decision.Decision, decision.Context})
		})
	}
}

func TestBrowserAsksBeforeANewMemoryTouchesAnOldOne(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	s.Run("daybook", "save", "-c", "decision", "Push")
	s.Run("daybook", "retire", "push")
	b := openTab(startViewer(t, s))
	save := func(title, decision string) {
		b.fills("title", title)
		b.fills("content.decision", decision)
		b.press("button", "Save")
	}

	b.visit("#/new/decision")
	save("Poll", "Poll")
	b.sees("[role=alert]", "Poll already says this")
	save("Poll", "Poll hourly")
	b.sees("dialog ins", "hourly")
	b.confirms("Overwrites the decision Poll")
	b.sees(".heading", "revision 2")

	b.visit("#/new/decision")
	save("Push", "Push again")
	b.confirms("which is retired and stays so")
	b.sees(".heading code", "push-2")

	s.Run("daybook", "config", "set", "categories.runbook.enabled", "false")
	b.visit("#/new/runbook")
	b.sees(".empty", "categories.runbook.enabled is false")
}
