//go:build browser

package ui_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

func TestBrowserOffersUndoOnlyWhereItWorks(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	b := openTab(startViewer(t, s))

	b.visit("#/memory/poll?at=2")
	b.counts("main button", 0)
	b.visit("#/memory/poll")
	b.press("button", "Undo and retire")
	b.sees("dialog[open]", "Retires the decision Poll")
	b.press("dialog button", "Cancel")
	b.sees("button:focus", "Undo and retire")

	update(t, s, "poll", `{"title": "Push"}`)
	update(t, s, "poll", `{"tags": ["carriers"]}`)
	b.press(".history [data-row='3'] button", "Undo")
	b.sees("dialog[open] .changes", "Push")
	update(t, s, "poll", `{"title": "Stream"}`)
	update(t, s, "poll", `{"confidence": 0.5}`)
	b.types("\r")
	b.sees("dialog .problem", "title changed since, see event 5 (memory.updated by user:tester)\n")
	b.counts(".history .row", 5)
	b.counts(".history :is([data-row='2'], [data-row='3']) button", 0)
	b.counts(".history button", 3)
	b.visit("#/entry/3")
	b.counts("main button", 0)
}

func TestBrowserUndoesASessionByItsShortID(t *testing.T) {
	s := sandbox.New(t)
	v := startViewer(t, s)
	person := s.Env
	s.Env = append(s.Env, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=7c1f09be-39af-4582-8237-cb81befe60cf")
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	s.Run("daybook", "save", "-c", "runbook", "Restart the queue")
	s.Env = person
	b := openTab(v)

	b.visit("#/journal?session=7c1f09be")
	b.press("button", "Undo this session")
	b.sees("dialog[open]", "Retires the runbook Restart the queue")
	b.confirms("Retires the decision Poll the carriers")
	b.sees("#slip", "Undid 2 changes")
	b.lacks("Undo this session")
}

func TestBrowserNamesWhatALimitWouldRetire(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "config", "set", "categories.session_summary.max_retained", "2")
	for n := range 3 {
		s.Run("daybook", "save", "-c", "session_summary", fmt.Sprint("Day ", n))
	}
	s.Run("daybook", "wait")
	b := openTab(startViewer(t, s))

	b.visit("#/memory/day-0")
	b.press("button", "Restore")
	b.sees("dialog[open]", "Restores the session summary Day 0")
	b.confirms("Also retires the session summary Day 1")
	s.Run("daybook", "wait")
	assert.Equal(t, events.StatusRetired, stored(b.viewer, "day-1").Status)
}

func TestBrowserClosesADialogOnBack(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	b := openTab(startViewer(t, s))

	b.visit("#/memory/poll")
	b.press("button", "Archive")
	b.sees("dialog[open]", "Archives the decision Poll")
	b.back()
	b.counts("dialog", 0)
	assert.Equal(t, events.MemoryCreated, lastLine(t, s).Type)
}

func TestBrowserThatOnlyReadsOffersNoChange(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	hold(t, s, draft(t, events.CategoryDecision, "Cache the rates"))
	b := openTab(startViewer(t, s, "CLAUDECODE=1"))

	for _, page := range []string{"memory/poll", "supersede/poll", "entry/2", "review", "memories"} {
		b.visit("#/" + page)
		b.counts(`main :is(button, [href^="#/new"], [href^="#/edit"], .problem)`, 0)
	}
	b.visit("#/new")
	b.sees(".failed", "only reads")
}
