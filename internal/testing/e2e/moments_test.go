//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/mockapi"
)

// What the sample store's firm preference and its runbook about the label worker say.
const (
	firmPreference = "Wrap with %w and name the operation."
	workerRunbook  = "Fix connection pool exhaustion in the label worker"
)

func TestASessionOpensWithABriefing(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	h.Run("daybook", "install")

	briefing := h.ask("good morning").recalled()

	assert.Contains(t, briefing, "Add customs forms for exports")
	assert.Contains(t, briefing, firmPreference)
	assert.Contains(t, briefing, "- Label printers accept only 203 dpi ZPL\n", "a constraint of low severity is in the index")
	assert.NotContains(t, briefing, "Warehouse printers reject")
}

func TestReadingAFileBringsItsMemoriesOnce(t *testing.T) {
	const file = "cmd/label-worker/main.go"
	h := newHost(t)
	h.AddSampleStore()
	h.Write(file, "package main\n\nfunc main() {}\n")
	h.Run("daybook", "install")
	h.api.Once(mockapi.Offers("Read"),
		mockapi.Use("Read", fmt.Sprintf(`{"file_path":%q}`, h.Path(file))),
		mockapi.Use("Read", fmt.Sprintf(`{"file_path":%q,"offset":2}`, h.Path(file))))

	h.ask("have a look")

	requests := h.api.Requests(mockapi.Offers("Read"))
	require.Len(t, requests, 3)
	for i, want := range []int{1, 2, 2} { // the first is its title in the briefing's index
		assert.Equal(t, want, strings.Count(requests[i].Text(), workerRunbook), "request %d", i)
	}
}

func TestAFailingCommandBringsItsRunbook(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	h.Link("bash")
	h.Run("daybook", "install")
	h.api.Once(mockapi.Offers("Bash"), mockapi.Use("Bash", `{"command":"echo label-worker: connection pool exhausted; exit 3"}`))

	assert.Contains(t, h.ask("have a go", "--allowedTools", "Bash").seen, workerRunbook)
}

func TestASubagentGetsTheStandingRules(t *testing.T) {
	const task = "count the otters"
	h := newHost(t)
	h.AddSampleStore()
	h.Run("daybook", "install")
	h.api.Once(mockapi.Offers("Agent"), mockapi.Use("Agent", fmt.Sprintf(`{"description":"count","prompt":%q}`, task)))

	h.ask("delegate it")

	requests := h.api.Requests(mockapi.OpensWith(task))
	require.NotEmpty(t, requests)
	assert.Contains(t, requests[0].Text(), firmPreference)
}
