package hooks_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/notice"
	"daybook/internal/testing/sandbox"
)

func TestAMemoryIsGivenOncePerContext(t *testing.T) {
	c := sampleChat(t)
	require.Equal(t, []string{printers}, c.ask(printerPrompt).ids())
	assert.Empty(t, c.ask(printerPrompt), "and no weaker match takes its place")
	assert.Equal(t, []string{printers}, c.another().ask(printerPrompt).ids())

	c.Run("daybook", "stop")
	assert.Empty(t, c.ask(printerPrompt), "the next service knows")
	c.start("resume")
	assert.Empty(t, c.ask(printerPrompt))

	c.pipe(`{"content": {"rule": "Send 203 dpi ZPL II and nothing else."}}`, "update", printers)
	assert.Contains(t, c.ask(printerPrompt), "ZPL II and nothing else")
	assert.Empty(t, c.ask(printerPrompt))

	c.start("compact")
	assert.Equal(t, []string{printers}, c.ask(printerPrompt).ids())
}

func TestAnAnswerThatComesTooLateDoesNotCountAsGiven(t *testing.T) {
	c := sampleChat(t)
	c.Run("daybook", "wait")
	notice.NewBoard(c.Path(".git/daybook"), nil).Post("Some news.")
	out, err := client.Call(t.Context(), c.client(), hookapi.Hook, hookapi.Request{
		Input: hookapi.Input{Event: hookapi.UserPromptSubmit, Session: c.session, Cwd: c.Project, Prompt: printerPrompt},
		Until: 1,
	})
	require.NoError(t, err)
	assert.Zero(t, out)
	assert.Contains(t, c.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: "hello"}).SystemMessage, "Some news.")
	assert.Equal(t, []string{printers}, c.ask(printerPrompt).ids())
}

func TestOnlyWhatAPersonAsksGetsMemories(t *testing.T) {
	c := sampleChat(t)
	for opening, answered := range map[string]bool{
		"<task-notification>": false, "/review ": false, "  /daybook:search\n": false,
		"/etc/cups ": true, "/notes.txt ": true, "/tmp ": true, "/ ": true,
	} {
		assert.Equal(t, answered, c.another().ask(opening+printerPrompt) != "", opening)
	}
}

func TestAPrintedPathOpensFromTheSessionsDirectory(t *testing.T) {
	c := sampleChat(t)
	c.Write("docs/a.md", "a")
	c.commit()
	c.Run("git", "worktree", "add", "-q", "../linked")
	for _, cwd := range []string{c.Project, c.Path("docs"), c.Path("../linked")} {
		c = c.another()
		c.cwd = cwd
		paths := c.ask(printerPrompt).paths()
		require.Len(t, paths, 1)
		if !filepath.IsAbs(paths[0]) {
			paths[0] = filepath.Join(cwd, paths[0])
		}
		assert.FileExists(t, paths[0])
	}
}

func TestWhatNoLongerAppliesRanksLowerAndSaysSo(t *testing.T) {
	c := newChat(t)
	c.decide("a-old", "Queue invoices in RabbitMQ", "superseded", "")
	c.decide("b-new", "Queue invoices in Kafka", "accepted", "")

	got := c.ask("where do we queue invoices?")
	assert.Equal(t, []string{"b-new", "a-old"}, got.ids())
	assert.Equal(t, 1, strings.Count(string(got), "No longer current: this decision is marked superseded."))
	assert.Contains(t, c.Run("daybook", "search", "queue invoices"), "decision/a-old (superseded)")
}

func TestTheSettingsOfClaudeMemoryAreHonoured(t *testing.T) {
	const prompt = "where do we queue invoices?"
	c := newChat(t)
	c.decide("old", "Queue invoices in RabbitMQ", "deprecated", "")
	c.decide("new", "Queue invoices in Kafka", "accepted", "")
	c.set("retrieval.output_mode", "legacy")
	assert.Regexp(t, `(?s)confidence="high".*agreed under new.*confidence="medium".*agreed under old`, c.ask(prompt))

	c.set("retrieval.output_mode", "tiered")
	tiered := c.another().ask(prompt)
	assert.Equal(t, []string{"new", "old"}, tiered.ids())
	assert.Contains(t, tiered, "agreed under new")
	assert.NotContains(t, tiered, "agreed under old", "a medium match has only its title")

	c.set("retrieval.confidence_abs_floor", "1000")
	unsure := c.another().ask(prompt)
	assert.Contains(t, unsure, "None is a sure match")
	assert.NotContains(t, unsure, `confidence="high"`)

	c.set("retrieval.max_inject", "1")
	assert.Equal(t, []string{"new"}, c.another().ask(prompt).ids())
	c.set("retrieval.max_inject", "0")
	assert.Empty(t, c.another().ask(prompt))
}

func TestExplainAccountsForScoresAndForSilence(t *testing.T) {
	c := sampleChat(t)
	results := sandbox.JSON[[]api.ExplainedResult](c.Sandbox, "search", "--explain", printerPrompt+" for a carrier")
	require.Greater(t, len(results), 1)
	for i, r := range results {
		var sum float64
		for _, m := range r.Matches {
			sum += m.Score
		}
		assert.InDelta(t, r.Score, sum, 0.001, r.ID)
		assert.Equal(t, i == 0, r.Recalled, r.ID)
	}
	assert.Contains(t, c.Run("daybook", "search", "--explain", printerPrompt), "Recall would speak")
	assert.Contains(t, c.Run("daybook", "search", "--explain", "haiku"), "stay silent: no active memory has any")
	assert.JSONEq(t, "[]", c.Run("daybook", "search", "--explain", "--json", "haiku"))
}

func TestRecalledShowsEachPromptButKeepsNone(t *testing.T) {
	token := "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb3V"
	c := sampleChat(t)
	c.ask(printerPrompt)
	c.ask(printerPrompt)
	c.ask("xylophone <private>salary</private> " + token)
	c.ask("/help")
	c.another().read("cmd/label-worker/main.go")

	recalls := c.recalled(5)
	assert.Equal(t, printerPrompt, recalls[0].Prompt)
	require.Len(t, recalls[0].Memories, 1)
	assert.Equal(t, printers, recalls[0].Memories[0].ID)
	assert.Equal(t, "already_given", recalls[1].Silent)
	assert.Equal(t, "xylophone [REDACTED]", recalls[2].Prompt)
	assert.Equal(t, "no_match", recalls[2].Silent)
	assert.Equal(t, "slash_command", recalls[3].Silent)
	assert.Equal(t, hookapi.PostToolUse, recalls[4].Hook)
	assert.Regexp(t, `prompt: /help\n +nothing \(slash command\)\n$`, c.Run("daybook", "recalled", "-n", "1", "--session", c.session))

	c.Run("daybook", "stop")
	require.NoError(t, filepath.WalkDir(c.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			assert.NotContains(t, c.Read(path), "xylophone", path)
		}
		return err
	}))
	after := c.recalled(5)
	assert.Empty(t, after[0].Prompt)
	assert.Equal(t, recalls[0].Memories, after[0].Memories)
}

// recalled waits until activity, which nothing else waits for, shows n events.
func (c chat) recalled(n int) (recalls []api.Recall) {
	c.t.Helper()
	require.Eventually(c.t, func() bool {
		recalls = sandbox.JSON[[]api.Recall](c.Sandbox, "recalled")
		return len(recalls) == n
	}, time.Minute, 10*time.Millisecond)
	return recalls
}
