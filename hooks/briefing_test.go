package hooks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

func TestTheBriefingHasTheLastSessionTheRulesAndEveryOtherTitle(t *testing.T) {
	c := sampleChat(t)
	briefing := c.start("startup")
	ids := briefing.ids()
	require.Len(t, ids, 5)
	assert.Contains(t, briefing.paths()[0], "/sessions/")
	assert.ElementsMatch(t, []string{rateLimit, residency, wrapErrors}, ids[1:4])
	assert.Equal(t, commitSubjects, ids[4])
	for _, r := range sandbox.JSON[[]*events.Record](c.Sandbox, "list") {
		assert.Equal(t, 1, strings.Count(briefing.text(), r.Title), r.Title)
	}

	assert.Empty(t, c.start("resume"))
	assert.NotContains(t, c.ask("how many requests per minute does the Northfreight API allow?").ids(), rateLimit)
	assert.Contains(t, c.ask(printerPrompt).ids(), printers, "a title in the index does not stand for the memory")
	compacted := c.start("compact")
	assert.Equal(t, ids, compacted.ids())
	assert.Contains(t, compacted, "Index of")

	c.pipe(`{"content": {"active": false}}`, "update", rateLimit)
	c.Run("daybook", "retire", residency)
	c.set("categories.preference.enabled", "false")
	assert.Equal(t, ids[:1], c.another().start("startup").ids())
}

func TestATitleOfTheIndexOpensItsMemory(t *testing.T) {
	c := newChat(t)
	c.decide("x", "Use <b> & friends", "accepted", "")
	assert.Contains(t, c.start("startup"), "- Use &lt;b&gt; &amp; friends\n")
	for _, title := range []string{"use <b> & friends", "Use &lt;b&gt; &amp; friends"} {
		assert.Equal(t, "x", sandbox.JSON[api.Shown](c.Sandbox, "show", title).Record.ID)
	}

	c.Run("daybook", "save", "-c", "runbook", "Use <b> & friends")
	assert.Contains(t, c.Try("", "daybook", "show", "Use <b> & friends").Stderr, "say decision/x or runbook/")
}

func TestALongIndexBeginsWithWhatIsNearRecentOrOftenRecalled(t *testing.T) {
	c := newChat(t)
	c.Write("web/app.js", "")
	c.commit()
	c.SetClock(sandbox.Epoch)
	c.decide("near", "Bundle with esbuild", "accepted", `"web/**/*.js"`)
	c.decide("recalled", "Invoices go through Kafka", "accepted", "")
	c.Run("git", "switch", "-q", "-c", "feature")
	c.decide("branch", "Hide the banner behind a flag", "accepted", "")
	c.Run("git", "switch", "-q", "main")
	for i := range 8 {
		c.decide(fmt.Sprint("filler-", i), fmt.Sprintf("Something else of no interest, number %d, with a long title", i), "accepted", "")
	}
	c.SetClock(sandbox.Epoch.Add(365 * 24 * time.Hour))
	c.decide("recent", "Pin the linter", "accepted", "")
	c.Run("git", "switch", "-q", "feature")
	require.Equal(t, []string{"recalled"}, c.ask("why Kafka?").ids())

	c.set("retrieval.briefing.max_chars", "500")
	c.cwd = c.Path("web")
	briefing := c.another().start("startup")
	assert.Regexp(t, `decisions:\n- Bundle with.*\n- (Pin|Hide) the.*\n- (Pin|Hide) the.*\n- Invoices go`, briefing)
	assert.Regexp(t, `\d more did not fit here. Find them with daybook's search tool`, briefing)
}
