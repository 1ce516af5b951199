//go:build !windows

package capture_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
	"daybook/projections/report"
)

// viewer starts "daybook ui", and returns a function that calls it as its page does.
func (d desk) viewer() func(name, request string) string {
	cmd := d.Command("daybook", "ui", "--no-open")
	stdout, err := cmd.StdoutPipe()
	require.NoError(d.t, err)
	require.NoError(d.t, cmd.Start())
	d.t.Cleanup(func() {
		assert.NoError(d.t, cmd.Process.Signal(os.Interrupt))
		assert.NoError(d.t, cmd.Wait())
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(d.t, err)
	return func(name, request string) string {
		r, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, strings.TrimSpace(address)+"call/"+name, strings.NewReader(request))
		require.NoError(d.t, err)
		r.Header.Set("Origin", "http://"+r.URL.Host)
		response, err := http.DefaultClient.Do(r)
		require.NoError(d.t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(d.t, err)
		require.Equal(d.t, http.StatusOK, response.StatusCode, string(body))
		return string(body)
	}
}

func TestErasingACapturedMemoryLeavesNoTraceAndSparesTheRestOfItsCapture(t *testing.T) {
	const (
		word, id, kept = "xyzzyplugh", "the-vault-word-is-xyzzyplugh", "use-sqlite-for-the-cache"
		leak, maybe    = "We decided that the vault opens with xyzzyplugh.", "Perhaps we decided to ship parcels on Mondays."
	)
	d := newDesk(t)
	d.set("logging.enabled", "true")
	d.set("logging.level", "debug")
	doubted := strings.Replace(decision("Ship parcels on Mondays", maybe), `"title"`, `"confidence":0.2,"title"`, 1)
	d.drafts(decision("The vault word is "+word, leak), decision(sqlite[0], decided), doubted)
	d.end("a", line("user", leak), line("user", decided), line("user", maybe))
	require.Len(t, d.titles(), 2)

	page := d.viewer()
	require.Contains(t, page("browse", "{}"), word)
	recall := d.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "b", Prompt: "Is the vault word still " + word + "?"})
	require.NotNil(t, recall.Specific)
	require.Contains(t, recall.Specific.AdditionalContext, word)
	d.Hook(hookapi.Input{Event: "SubagentStart", Session: "b", AgentID: "a1", AgentType: "scout"})
	d.Hook(hookapi.Input{Event: "SubagentStop", Session: "b", AgentID: "a1", AgentType: "scout", LastMessage: "It says the vault word is " + word + "."})
	d.Run("daybook", "agents", "complete", "planner", "Followed decision/"+id, "--session", "b")
	d.Run("daybook", "agents", "complete", "tester", "All green", "--session", "b")
	d.drafts(decision("The vault word is "+word, leak))
	d.end("c", line("user", leak))
	story, spend := d.Run("daybook", "why", kept), sandbox.JSON[report.Report](d.Sandbox, "report").Capture.SpendUSD
	d.Run("daybook", "stop") // which writes the snapshot
	d.Run("rm", d.home("a.jsonl"), d.home("c.jsonl"), d.home("prompts"), d.home("result"))

	assert.Empty(t, sandbox.JSON[api.Erased](d.Sandbox, "erase", id, "--yes").Mentions)
	assert.Empty(t, d.FilesWith(word))
	assert.Equal(t, sqlite, d.titles())
	assert.Equal(t, story, d.Run("daybook", "why", kept))
	assert.InDelta(t, spend, sandbox.JSON[report.Report](d.Sandbox, "report").Capture.SpendUSD, 1e-9)
	for _, c := range []struct{ command, want string }{
		{"audit", "memory.erased"},
		{"diff --from 0", kept},
		{"agents status --require scout,tester", "All green"},
		{"search sqlite", kept},
		{"logs --level debug", "search.query"},
		{"review", maybe},
		{"review accept --all", "created ship-parcels-on-mondays"},
	} {
		out := d.Run("daybook", strings.Fields(c.command)...)
		assert.Contains(t, out, c.want, c.command)
		assert.NotContains(t, out, word, c.command)
	}
	for _, name := range []string{"browse", "timeline", "agents", "report", "review"} {
		assert.NotContains(t, page(name, "{}"), word, name)
	}
	assert.Contains(t, d.Run("daybook", "undo", "--session", "a"), kept)
	d.Run("daybook", "wait")
	d.Run("daybook", "verify")
	d.Run("daybook", "stop")
	assert.Empty(t, d.FilesWith(word))
}
