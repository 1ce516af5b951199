package hooks_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
)

const proposal = "I can render the labels at 300 dpi and send them to the printers as PDF. Shall I?"

func (c chat) reply(text string) {
	c.t.Helper()
	c.send(hookapi.Input{Event: hookapi.Stop, LastMessage: text})
}

func TestAFollowUpIsAboutWhatWasJustProposed(t *testing.T) {
	c := sampleChat(t)
	require.Empty(t, c.ask("they look blurry"))
	c.reply(proposal)
	assert.Empty(t, c.another().ask("ok do it"), "in another session")
	assert.Contains(t, c.ask("ok do it").ids(), printers)

	c = c.another()
	c.reply("<private>" + proposal + "</private> Done.")
	assert.Empty(t, c.ask("ok do it"))
}

func TestAFollowUpAfterARestartIsReadFromTheTranscript(t *testing.T) {
	c := sampleChat(t)
	c.Write("../talk.jsonl", `{"type":"user","message":{"content":"they look blurry"}}
{"type":"assistant","message":{"content":[{"type":"text","text":"`+proposal+`"}]}}
{"type":"user","message":{"content":"ok do it"}}
`)
	got := c.send(hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: "ok do it", Transcript: c.Path("../talk.jsonl")})
	assert.Contains(t, got.ids(), printers)
}

func TestAPlausibleMatchIsOneLineUntilItIsSure(t *testing.T) {
	c := sampleChat(t)
	c.set("retrieval.output_mode", "auto") // the sample's file asks for legacy
	ask := func(prompt string) hookapi.Output {
		return c.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: c.session, Prompt: prompt})
	}
	const vague = "does the warehouse take the onboarding slides?"
	line := ask(vague)
	require.NotNil(t, line.Specific)
	assert.Regexp(t, `\n- Label printers[^\n]* \(\d{4}-\d\d-\d\d\) .claude/memory/constraints/`+printers+`.json\n`, line.Specific.AdditionalContext)
	assert.Empty(t, line.SystemMessage)
	assert.Zero(t, ask(vague))

	full := ask(printerPrompt)
	require.NotNil(t, full.Specific)
	assert.Regexp(t, `<memory [^>]*date="\d{4}-\d\d-\d\d"`, full.Specific.AdditionalContext)
	assert.Regexp(t, `^daybook: recalled "Label printers[^\n]*"$`, full.SystemMessage)

	c.set("retrieval.announce", "false")
	c = c.another()
	assert.Empty(t, ask(printerPrompt).SystemMessage)
}
