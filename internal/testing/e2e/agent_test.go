//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/mockapi"
	"daybook/projections/audit"
)

// mainLoop matches the session's own requests, and not those of a drafter.
var mainLoop = mockapi.Offers("Bash")

// doneBy returns the types of the events that audit puts down to an actor in a session.
func (h *host) doneBy(actor string, s session) (types []string) {
	h.t.Helper()
	for text := range strings.Lines(h.Run("daybook", "--json", "audit", "--actor", actor, "--session", s.ID)) {
		var line audit.Line
		require.NoError(h.t, json.Unmarshal([]byte(text), &line))
		if strings.HasPrefix(string(line.Type), "memory.") {
			types = append(types, string(line.Type))
		}
	}
	return types
}

func TestTheToolsNeedNoPermissionAndNameTheSession(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	h.api.Once(mainLoop,
		mockapi.Use(hookapi.ToolPrefix+"save", `{"category":"decision","text":"Use SQLite for the cache"}`),
		mockapi.Use(hookapi.ToolPrefix+"retire", `{"id":"use-sqlite-for-the-cache","_caller":{"session":"made-up"}}`),
		mockapi.Say("Done."))

	s := h.ask("note the cache and then drop it")

	assert.Equal(t, []string{"memory.proposed", "memory.created", "memory.retired"}, h.doneBy("agent:claude", s), s.seen)
	assert.Contains(t, s.seen, `"status":"retired"`)
	assert.Contains(t, s.seen, "daybook:remember", "the skill is on offer")
}

func TestASubagentsWriteBearsItsName(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	const task = "note the label size"
	h.api.Once(mockapi.OpensWith(task),
		mockapi.Use(hookapi.ToolPrefix+"save", `{"category":"constraint","text":"Labels are 4 by 6 inches"}`), mockapi.Say("Noted."))
	h.api.Once(mockapi.OpensWith("delegate this"),
		mockapi.Use("Agent", `{"description":"Note","prompt":"`+task+`","subagent_type":"general-purpose","run_in_background":false}`))

	s := h.ask("delegate this")

	assert.Equal(t, []string{"memory.proposed", "memory.created"}, h.doneBy("agent:general-purpose", s), s.seen)
}

func TestWritesToTheViewsAreDenied(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	h.Run("daybook", "save", "-c", "decision", "Use SQLite")
	h.Run("ln", "-s", ".claude/memory/decisions", "notes")
	h.api.Once(mainLoop,
		mockapi.Use("Write", `{"file_path":"`+h.Path("notes/written.json")+`","content":"{}"}`),
		mockapi.Use("Bash", `{"command":"echo {} > notes/echoed.json"}`),
		mockapi.Use("Write", `{"file_path":"`+h.Path("plain.txt")+`","content":"fine"}`),
		mockapi.Say("Done."))

	s := h.ask("write three files", "--allowedTools", "Write,Bash")

	for _, name := range []string{"written.json", "echoed.json"} {
		assert.Contains(t, s.seen, name+" is written by daybook from its journal")
		assert.NoFileExists(t, h.Path("notes/"+name))
	}
	assert.Equal(t, "fine", h.Read("plain.txt"))
}

func TestThePluginPutsDaybookOnThePath(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	h.Run("mv", h.Bin+"/daybook", h.Bin+"/elsewhere")
	h.api.Once(mainLoop, mockapi.Use("Bash", `{"command":"daybook save -c decision 'Use SQLite'"}`), mockapi.Say("Done."))

	s := h.ask("note it in the shell", "--allowedTools", "Bash")

	assert.Contains(t, h.Run("elsewhere", "audit", "--actor", "agent:claude", "--session", s.ID), "memory.created")
}

func TestTheSkillLoadsWithoutPermission(t *testing.T) {
	h := newHost(t)
	h.Run("daybook", "install")
	h.api.Once(mainLoop, mockapi.Use("Skill", `{"skill":"daybook:remember"}`), mockapi.Say("Done."))

	assert.Contains(t, h.ask("keep this in mind").seen, "This project's memory is daybook")
}
