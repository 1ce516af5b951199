//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/testing/mockapi"
)

func TestADecisionIsCapturedAndLaterReversed(t *testing.T) {
	const question = "which database does the cache use?"
	h := newHost(t)
	h.Run("daybook", "install")
	h.Run("daybook", "config", "set", "--user", "capture.unattended", "true")
	decide := func(action, database string) {
		said := "We decided to keep the cache in " + database + " because it is simple."
		h.api.Once(mockapi.Offers(mockapi.StructuredOutput), mockapi.Use(mockapi.StructuredOutput, fmt.Sprintf(
			`{"drafts":[{"action":%q,"target":"the-cache-database","evidence":[%q],"cues":["speed up the lookups"],"record":{"category":"decision","title":"The cache database",
			"content":{"status":"accepted","context":"The cache needs a database","decision":"The cache uses %s","rationale":["simple"]}}}]}`,
			action, said, database)))
		h.ask(said)
		h.Run("daybook", "wait")
	}

	decide("create", "SQLite")
	assert.Contains(t, h.ask(question).recalled(), "uses SQLite")
	assert.Regexp(t, `(?s)capture.requested.*memory.proposed.*memory.created.*capture.completed`, h.Run("daybook", "audit", "--json"))

	decide("update", "Redis")
	recalled := h.ask(question).recalled()
	assert.Contains(t, recalled, "uses Redis")
	assert.NotContains(t, recalled, "SQLite")
}
