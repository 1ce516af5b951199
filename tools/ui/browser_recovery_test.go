//go:build browser && unix

package ui_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/testing/sandbox"
)

func TestBrowserRecoversFromAServiceThatHangs(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	b := openTab(startViewer(t, s))
	b.visit("#/journal")

	service := client.ReadInfo(s.Path(".git/daybook")).PID
	require.NoError(t, syscall.Kill(service, syscall.SIGSTOP))
	resume := func() { assert.NoError(t, syscall.Kill(service, syscall.SIGCONT)) }
	t.Cleanup(resume)
	b.reload()
	b.sees("main", "Waiting for the service")
	b.sees(".failed", "does not answer")

	resume()
	b.sees(".timeline", "Poll the carriers")
	b.sees("#pulse", "Live")
	s.Run("daybook", "retire", "poll-the-carriers")
	b.finds(".timeline [data-type='memory.retired']")
	b.counts(".failed", 0)
}

func TestBrowserLeavesAStoppedServiceStopped(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	b := openTab(startViewer(t, s))
	b.visit("#/report")

	s.Run("daybook", "stop")
	b.sees("#pulse", "The service is stopped")
	b.await(`() => performance.getEntriesByType("resource").filter((call) => call.responseStatus === 503).length >= 4`)
	assert.False(t, client.Running(s.Path(".git/daybook")))

	b.press("#pulse button", "Start it")
	b.sees("#pulse", "Live")
	s.Run("daybook", "stop")
	b.sees("#pulse", "The service is stopped")
	b.press(".spine a", "Memories")
	b.sees(".memory", "Poll the carriers")
}

func TestBrowserExplainsBadAddresses(t *testing.T) {
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll")
	b := openTab(startViewer(t, s))

	for address, want := range map[string]string{
		"entry/abc":                        "not the number of an entry",
		"entry/-1":                         "not the number of an entry",
		"entry/1.5":                        "not the number of an entry",
		"entry/":                           "not the number of an entry",
		"entry/99999999999999999999999":    "not the number of an entry",
		"entry/99":                         "the journal ends at 2",
		"report?days=soon":                 "not a number of days",
		"report?days=-3":                   "not a number of days",
		"report?days=9999":                 "1 to 366 days",
		"memories?from=1e99":               "Poll",
		"memories?from=500":                "Nothing matches",
		"memories?category=bogus":          "no category “bogus”",
		"memories?status=bogus":            "no status “bogus”",
		"memories?at=99999999999999999999": "should be a sequence number",
		"memory/%zz":                       "invalid id",
		"memory/poll?at=soon":              "should be a sequence number",
		"journal?type=bogus":               "No entry matches",
		"new/bogus":                        "no category “bogus”",
		"edit/nothing":                     "no such memory",
		"constructor":                      "no such page",
	} {
		b.visit("#/" + address)
		b.sees("main", want)
		assert.NotRegexp(t, `json:|strconv|unmarshal|uint|undefined|NaN|bad request`, b.texts("main")[0], address)
	}
}
