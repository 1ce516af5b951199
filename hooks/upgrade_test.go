package hooks_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/testing/mockapi"
)

// The first release's hook operation, as its daybook-hook encodes it. These types must never change.
const firstHook rpc.Op[firstRequest, firstOutput] = "hook"

type firstRequest struct {
	Input struct {
		Event     string `json:"hook_event_name"`
		Session   string `json:"session_id"`
		Cwd       string `json:"cwd"`
		Prompt    string `json:"prompt,omitempty"`
		Tool      string `json:"tool_name,omitempty"`
		ToolInput struct {
			Command string `json:"command,omitempty"`
		} `json:"tool_input,omitzero"`
	} `json:"input"`
	Launch  string `json:"launch"`
	Patient bool   `json:"patient,omitempty"`
}

type firstOutput struct {
	Specific struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
	} `json:"hookSpecificOutput"`
	Message  string `json:"systemMessage"`
	Patience int64  `json:"patience"`
}

// relayAsFirstRelease sends a payload to the running service.
func (c chat) relayAsFirstRelease(payload string, patient bool) firstOutput {
	c.t.Helper()
	r := firstRequest{Launch: c.Project, Patient: patient}
	require.NoError(c.t, json.Unmarshal([]byte(payload), &r.Input))
	r.Input.Session, r.Input.Cwd = c.session, c.Project
	out, err := client.Call(c.t.Context(), c.client(), firstHook, r)
	require.NoError(c.t, err)
	return out
}

func promptPayload(prompt string) string {
	return fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "prompt": %q}`, prompt)
}

func TestTheFirstReleasesHookGetsRecallNoticesAndVerdicts(t *testing.T) {
	c := sampleChat(t)
	c.asAgent().Run("daybook", "save", "-c", "decision", "Use PostgreSQL")

	out := c.relayAsFirstRelease(promptPayload(printerPrompt), false)
	assert.Equal(t, "UserPromptSubmit", out.Specific.Event)
	assert.Contains(t, given(out.Specific.Context).ids(), printers)
	assert.Contains(t, out.Message, "Claude saved decision/use-postgresql")

	out = c.relayAsFirstRelease(`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm -r .claude/memory"}}`, false)
	assert.Equal(t, "deny", out.Specific.Decision)
	assert.Contains(t, out.Specific.Reason, "is written by daybook")
}

func TestTheFirstReleasesHookIsAskedToWaitForTheJudge(t *testing.T) {
	c, model := judgedChat(t)
	model.Always(mockapi.Any, mockapi.Say(`{"keep": [0]}`))
	assert.Positive(t, c.relayAsFirstRelease(promptPayload(queuePrompt), false).Patience)
	assert.Contains(t, c.relayAsFirstRelease(promptPayload(queuePrompt), true).Specific.Context, "Queue invoices in")
}

func TestASubagentThatTheFirstReleaseSpooledIsTracked(t *testing.T) {
	c := newChat(t)
	c.Write(".git/daybook/spool/agents/0000001767225600000-42",
		`{"input":{"hook_event_name":"SubagentStart","session_id":"old","cwd":"","agent_id":"a1","agent_type":"scout"},"launch":"","at":1767225600000}`)
	assert.Contains(t, c.Run("daybook", "agents", "status", "--session", "old"), "scout")
}
