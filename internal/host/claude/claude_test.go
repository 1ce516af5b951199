package claude

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
)

func TestToolCallsAreTranslated(t *testing.T) {
	for fields, want := range map[string]host.Tool{
		`"tool_name": "Bash", "tool_input": {"command": "make", "description": "Build"}, "error": "Exit code 2\nno rule"`: {
			Kind: host.Shell, Name: "Bash", Command: "make", Error: "\nno rule",
		},
		`"tool_name": "Read", "tool_input": {"file_path": "a.go"}`: {Kind: host.ReadFile, Name: "Read", File: "a.go"},
		`"tool_name": "NotebookEdit", "tool_input": {"file_path": "a", "notebook_path": "b"}`: {
			Kind: host.WriteFile, Name: "NotebookEdit", File: "b",
		},
		`"tool_name": "Task", "tool_input": {"description": "Count"}`: {
			Kind: host.LaunchSubagent, Name: "Task", Task: "Count", SubagentType: "general-purpose",
		},
		`"tool_name": "mcp__plugin_daybook_memory__save", "tool_use_id": "1"`: {Kind: host.MemoryTool, Name: "save", Call: "1"},
		`"tool_name": "mcp__other__save", "error": "Exit code unknown"`:       {Name: "mcp__other__save", Error: "Exit code unknown"},
	} {
		e, _, err := Host{}.Decode(strings.NewReader("{"+fields+"}"), "")
		require.NoError(t, err)
		assert.Equal(t, want, e.Tool, fields)
	}
}

func TestPromptsAreToldFromCommandsAndNotifications(t *testing.T) {
	for want, prompts := range map[host.PromptKind][]string{
		host.Command:      {"/review", " /review this\n", "/plugin:name.v2 now", "/übersetzen"},
		host.Notification: {"<task-notification>\n<task-id>a1</task-id>"},
		"":                {"", "/", "/etc/hosts is wrong", "/notes.txt", "/tmp is full", "/a: b", "run /review", "what is a <task-notification>?"},
	} {
		for _, prompt := range prompts {
			assert.Equal(t, want, promptKind(prompt), prompt)
		}
	}
}

func TestOnlyANotificationsOwnStatusStopsASubagent(t *testing.T) {
	const head = "<task-notification>\n<task-id>a1</task-id>\n<tool-use-id>t</tool-use-id>\n"
	for prompt, want := range map[string]string{
		head + "<status>killed</status>":                           "a1",
		head + "<status>stopped</status>":                          "a1",
		head + "<status>completed</status><status>killed</status>": "",
		head + "<result><status>killed</status></result>":          "",
		head + "<status>killed":                                    "",
		"see " + head + "<status>killed</status>":                  "",
	} {
		assert.Equal(t, want, stoppedSubagent(prompt), prompt)
	}
}

func TestAReplyCanDenyACallAndAddContext(t *testing.T) {
	reply := host.Denial("Lint first.")
	reply.Context, reply.Message = "A note.", "Stopped once."
	var printed strings.Builder
	require.NoError(t, Host{}.Encode(&printed, nil, &host.Event{Kind: host.BeforeTool}, reply))
	assert.JSONEq(t, `{"systemMessage": "Stopped once.", "hookSpecificOutput": {"hookEventName": "PreToolUse",
		"additionalContext": "A note.", "permissionDecision": "deny", "permissionDecisionReason": "Lint first."}}`, printed.String())
}
