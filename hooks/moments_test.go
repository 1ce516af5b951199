package hooks_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

const poolError = "Exit code 1\nlabel-worker: connection pool exhausted, pgbouncer timeout"

func TestTheBriefingFollowsTheBranch(t *testing.T) {
	c := newChat(t)
	assert.Empty(t, c.start("startup"))
	summarise := func(id string, day time.Duration) {
		c.SetClock(sandbox.Epoch.Add(day * 24 * time.Hour))
		c.pipe(fmt.Sprintf(`{"category": "session_summary", "title": %q, "tags": ["t"], "content": {"goal": %[1]q,
			"outcome": "partial", "completed": [%q], "next_actions": ["Finish the importer"]}}`, id, strings.Repeat("Much was done. ", 400)), "save")
	}
	c.commit()
	summarise("early", 1)
	summarise("late", 2)
	c.Run("git", "worktree", "add", "-q", "-b", "idle", "../idle")
	c.Run("git", "switch", "-q", "-c", "feature")
	summarise("featured", 3)
	assert.Equal(t, []string{"featured"}, c.another().start("startup").ids())

	c.Run("git", "switch", "-q", "main")
	briefing := c.another().start("startup")
	assert.Equal(t, []string{"late"}, briefing.ids())
	assert.Contains(t, briefing, "Finish the importer", "what is left to do survives the cut")

	c.cwd = c.Path("../idle")
	assert.Empty(t, c.another().start("startup").ids(), "the summaries of other branches are only in the index")
}

func TestASubagentIsAContextOfItsOwn(t *testing.T) {
	c := sampleChat(t)
	c.start("startup")
	require.Equal(t, []string{poolRunbook}, c.fail(poolError).ids())

	sub, rules := c.subagent()
	require.Len(t, rules.ids(), 4)
	assert.ElementsMatch(t, []string{rateLimit, residency, wrapErrors}, rules.ids()[:3])
	assert.Equal(t, commitSubjects, rules.ids()[3])
	assert.Empty(t, sub.read("internal/carrier/northfreight/client.go"), "it came with the rules")
	assert.Equal(t, []string{poolRunbook}, sub.fail(poolError).ids())

	sub.send(hookapi.Input{Event: hookapi.PreCompact})
	assert.Equal(t, []string{poolRunbook}, sub.fail(poolError).ids())
	assert.Empty(t, c.fail(poolError))
}

func TestAFailureGetsOnlyARunbookThatFits(t *testing.T) {
	c := sampleChat(t)
	assert.Empty(t, c.fail("Exit code 1"))
	assert.Empty(t, c.fail("Exit code 2\nls: cannot access 'x': No such file or directory"))
	assert.NotContains(t, c.another().fail("Exit code 1\nprinters accept only 203 dpi ZPL").ids(), printers)
	assert.Empty(t, c.send(hookapi.Input{Event: hookapi.PostToolUseFailure, Error: poolError, Interrupted: true}))
	assert.Equal(t, []string{poolRunbook}, c.fail(poolError).ids())
}

func TestAFileBringsItsMemoriesInAnyWorktree(t *testing.T) {
	c := newChat(t)
	c.Write("db/sql/pool.go", "package sql")
	c.commit()
	c.Run("git", "worktree", "add", "-q", "../linked")
	c.Run("git", "worktree", "add", "-q", ".claude/worktrees/nested")
	c.Run("git", "init", "-q", "db/vendored")
	c.Run("git", "init", "-q", "../stranger")
	c.Run("ln", "-s", c.Project, "../alias")
	c.decide("folder", "One", "accepted", `"db/"`)
	c.decide("file", "Two", "accepted", `"db/sql/pool.go"`)
	c.decide("glob", "Three", "accepted", `"db/sql/*.go"`)
	c.decide("absolute", "Four", "accepted", fmt.Sprintf("%q", c.Path("book.ipynb")))

	for _, top := range []string{".", "../linked", ".claude/worktrees/nested", "../alias"} {
		assert.Equal(t, []string{"file", "glob", "folder"}, c.another().read(top+"/db/sql/pool.go").ids(), top)
	}
	assert.Equal(t, []string{"folder"}, c.another().read("db/vendored/lib.c").ids())
	assert.Empty(t, c.read("../stranger/db/sql/pool.go"))
	assert.Empty(t, c.read("README.md"))
	assert.Equal(t, []string{"absolute"}, c.send(hookapi.Input{
		Event: hookapi.PostToolUse, Tool: "NotebookEdit", ToolInput: hookapi.ToolInput{Notebook: c.Path("../linked/book.ipynb")},
	}).ids())

	c.Run("daybook", "retire", "glob")
	c.Run("daybook", "stop") // the next service starts from a snapshot
	assert.Equal(t, []string{"file", "folder"}, c.read("db/sql/pool.go").ids())
	assert.Empty(t, c.read("db/sql/pool.go"))
}

func TestToolsThatRunTogetherBringAMemoryOnce(t *testing.T) {
	c := sampleChat(t)
	ids := make([][]string, 8)
	var tools sync.WaitGroup
	for i := range ids {
		tools.Go(func() { ids[i] = c.read("cmd/label-worker/main.go").ids() })
	}
	tools.Wait()
	assert.Equal(t, []string{poolRunbook}, slices.Concat(ids...))
}

func TestEachMomentHasABudgetAndASwitch(t *testing.T) {
	c := sampleChat(t)
	c.pipe(fmt.Sprintf(`{"content": {"steps": [%q]}}`, strings.Repeat("🚚 <b> & more ", 2000)), "update", poolRunbook)
	for name, moment := range map[string]func(chat) given{
		"prompts":   func(c chat) given { return c.ask("label worker connection pool exhaustion") },
		"briefing":  func(c chat) given { return c.start("startup") },
		"files":     func(c chat) given { return c.read("cmd/label-worker/main.go") },
		"failures":  func(c chat) given { return c.fail(poolError) },
		"subagents": func(c chat) given { _, rules := c.subagent(); return rules },
	} {
		size := func() int { return len(utf16.Encode([]rune(moment(c.another())))) }
		assert.Greater(t, size(), 800, name)
		c.set("retrieval."+name+".max_chars", "800")
		assert.InDelta(t, 600, size(), 200, name)
		c.set("retrieval."+name+".enabled", "false")
		assert.Zero(t, size(), name)
	}
}

func TestWhatABudgetLeftOutCanComeLater(t *testing.T) {
	c := sampleChat(t)
	c.set("retrieval.briefing.max_chars", "700")
	briefing := c.start("startup")
	assert.Contains(t, briefing, "more did not fit")
	require.NotContains(t, briefing.ids(), rateLimit)
	assert.Equal(t, []string{rateLimit}, c.read("internal/carrier/northfreight/client.go").ids())
}
