//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/mockapi"
	"daybook/internal/testing/sandbox"
)

func TestADecisionInCodexReachesEveryHost(t *testing.T) {
	const (
		said     = "We decided to keep the cache in SQLite because it is simple."
		decision = "The cache uses SQLite"
		question = "which database does the cache use?"
	)
	openAI, google, gitHub, anthropic := mockapi.New(t), mockapi.New(t), mockapi.New(t), mockapi.New(t)
	machine := sandbox.New(t)
	machine.Env = append(machine.Env, sandbox.HookSlack)
	terminal := func() *sandbox.Sandbox { // Each has the variables of one vendor alone.
		s := *machine
		s.Env = slices.Clone(s.Env)
		return &s
	}
	codex, gemini := addCodex(t, terminal(), openAI), addGemini(t, terminal(), google)
	copilot, claude := addCopilot(t, terminal(), gitHub), addClaude(t, terminal(), anthropic)
	claude.Run("daybook", "install", "claude", "codex", "gemini", "copilot", "--no-model")

	inCodex := codex.capture(said, "The cache database", decision)
	machine.Run("daybook", "config", "set", "--user", "capture.mode", "off")
	for _, other := range []*mockapi.Server{google, gitHub, anthropic} {
		assert.Empty(t, other.Requests(mockapi.Any), "a conversation goes only to its own vendor")
	}

	google.Once(geminiAgent, mockapi.Use("mcp_daybook_save", `{"category":"constraint","text":"Pallets weigh at most 900 kg"}`))
	inGemini := gemini.ask(question)
	gitHub.Once(copilotMain, mockapi.Use("daybook-save", `{"category":"constraint","text":"Labels are 4 by 6 inches"}`))
	inCopilot := copilot.ask(question)
	anthropic.Once(mainLoop, mockapi.Use(hookapi.ToolPrefix+"retire", `{"id":"the-cache-database"}`))
	inClaude := claude.ask(question)

	assert.Contains(t, inGemini.recalled(), decision)
	assert.Contains(t, inCopilot.recalled(), decision)
	assert.Contains(t, inClaude.recalled(), decision)
	assert.Regexp(t, "the-cache-database.*in Codex CLI", machine.Run("daybook", "audit", "--type", "memory.created", "--session", inCodex.ID))
	assert.Contains(t, machine.Run("daybook", "audit", "--actor", "agent:gemini"), "pallets-weigh")
	assert.Contains(t, machine.Run("daybook", "audit", "--actor", "agent:copilot"), "labels-are")
	assert.Equal(t, []string{"memory.retired"}, claude.doneBy("agent:claude", inClaude))
}
