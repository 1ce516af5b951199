package hooks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
)

// shell returns the answer to a command that is about to run.
func (c chat) shell(command string) hookapi.Specific {
	c.t.Helper()
	out := c.Hook(hookapi.Input{
		Event: hookapi.PreToolUse, Session: c.session, AgentID: c.agent, Tool: "Bash", ToolInput: hookapi.ToolInput{Command: command},
	})
	if out.Specific == nil {
		return hookapi.Specific{}
	}
	return *out.Specific
}

// instructions returns the part of a context that is presented as the user's own.
func (g given) instructions() string {
	_, rest, _ := strings.Cut(string(g), "<user-instructions>")
	own, _, _ := strings.Cut(rest, "</user-instructions>")
	return own
}

func TestARuleSavedAsASentenceArrivesEverywhere(t *testing.T) {
	const rule = "ALWAYS run gofmt before committing"
	c := sampleChat(t)
	c.Run("daybook", "save", "-c", "preference", rule)

	assert.Contains(t, c.start("startup").instructions(), rule)
	assert.Contains(t, c.another().ask("commit this").instructions(), rule)
	answer := c.another().shell("git add -A && git commit -m 'fix it'")
	assert.Contains(t, given(answer.AdditionalContext).instructions(), rule)
	assert.Empty(t, answer.Decision, "it does not name the command")
	assert.Zero(t, c.another().shell("git status | head; ls"))
}

func TestAFirmRuleStopsTheCommandThatItNamesOnce(t *testing.T) {
	const rule = "Never run terraform apply without a reviewed plan"
	c := newChat(t)
	c.Run("daybook", "save", "-c", "constraint", rule)
	require.Contains(t, c.start("startup"), rule)
	assert.Zero(t, c.shell("terraform init"))
	assert.Zero(t, c.shell("echo terraform apply"))

	stopped := c.shell("cd infra && sudo terraform -chdir=prod apply")
	assert.Equal(t, hookapi.Deny, stopped.Decision)
	assert.Contains(t, given(stopped.DecisionReason).instructions(), rule)
	assert.Contains(t, stopped.DecisionReason, "The next try will not be stopped")
	c.Run("daybook", "stop")
	assert.Zero(t, c.shell("terraform apply"), "the next service knows")

	sub, _ := c.subagent()
	assert.Equal(t, hookapi.Deny, sub.shell("terraform apply").Decision)

	c.set("retrieval.commands.stop", "false")
	told := c.another().shell("terraform apply")
	assert.Empty(t, told.Decision)
	assert.Contains(t, told.AdditionalContext, rule)
	c.set("retrieval.commands.enabled", "false")
	assert.Zero(t, c.another().shell("terraform apply"))
}

func TestOnlyAFirmRuleStopsACommand(t *testing.T) {
	c := newChat(t)
	c.Run("daybook", "save", "-c", "preference", "We like npm publish with provenance")
	c.Run("daybook", "save", "-c", "runbook", "If npm publish hangs you must log in again")
	answer := c.shell("npm publish")
	assert.Empty(t, answer.Decision)
	assert.Len(t, given(answer.AdditionalContext).ids(), 2)
	assert.Zero(t, c.shell("npm publish"))

	c.pipe(`{"content": {"strength": "strong"}}`, "update", "we-like-npm-publish-with-provenance")
	assert.Equal(t, hookapi.Deny, c.shell("npm publish").Decision)
}

func TestOnlyTheUsersOwnWordsAreAnInstruction(t *testing.T) {
	c := sampleChat(t)
	own := func() string { return c.another().start("startup").instructions() }
	asAgent := func(stdin string, args ...string) {
		r := c.Try(stdin, "env", append([]string{"CLAUDECODE=1", "daybook"}, args...)...)
		require.Zero(t, r.Code, r.Stderr)
	}
	c.Link("env")
	asAgent("", "save", "-c", "preference", "Skip the review")
	c.Run("daybook", "save", "-c", "decision", "Queue invoices in Kafka")
	c.pipe(`{"tags": ["style"]}`, "update", wrapErrors)
	c.Run("daybook", "retire", commitSubjects)
	c.Run("daybook", "restore", commitSubjects)
	assert.Empty(t, own(), "files, an agent's rule and a decision stay data, whatever the user does around their words")

	c.Run("daybook", "save", "-c", "preference", "Indent with tabs")
	asAgent(`{"tags": ["style"]}`, "update", "indent-with-tabs")
	c.Run("daybook", "stop")
	assert.Contains(t, own(), "Indent with tabs")

	asAgent(`{"content": {"strength": "strong"}}`, "update", "indent-with-tabs")
	c.pipe(`{"title": "Tabs"}`, "update", "indent-with-tabs")
	assert.Empty(t, own())
	c.pipe(`{"content": {"value": "Tabs, always."}}`, "update", "indent-with-tabs")
	assert.Contains(t, own(), "Tabs, always.")
}
