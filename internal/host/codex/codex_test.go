package codex

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
)

func decode(t *testing.T, payload string) host.Event {
	t.Helper()
	e, _, err := Host{}.Decode(strings.NewReader(payload), "")
	require.NoError(t, err)
	return e
}

func recorded(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// scratchHome gives the test a folder of the client's and no other login.
func scratchHome(t *testing.T) string {
	t.Helper()
	for _, variable := range account(Login()) {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv(HomeVariable, "")
	require.NoError(t, os.Mkdir(Home(), 0o700))
	return Home()
}

func TestRecordedPayloads(t *testing.T) {
	for name, want := range map[string]host.Event{
		"UserPromptSubmit":       {Kind: host.Prompt, Prompt: "We chose PostgreSQL for orders. Check the README."},
		"SessionStart.compact":   {Kind: host.SessionStart, Start: host.Compacted},
		"PreToolUse.Bash":        {Kind: host.BeforeTool, Tool: host.Tool{Kind: host.Shell, Command: "cat missing.txt"}},
		"PreToolUse.apply_patch": {Kind: host.BeforeTool, Tool: host.Tool{Kind: host.WriteFile, File: "notes.txt"}},
		"PreToolUse.collaborationspawn_agent": {
			Kind: host.BeforeTool, Tool: host.Tool{Kind: host.LaunchSubagent, Task: "look", SubagentType: "default"},
		},
		"SubagentStop":       {Kind: host.SubagentEnd, Subagent: host.Subagent{Type: "default"}, LastMessage: "Noted: orders are kept in PostgreSQL."},
		"Stop":               {Kind: host.TurnEnd, LastMessage: "Noted: orders are kept in PostgreSQL."},
		"PostCompact.manual": {},
	} {
		got := decode(t, recorded(t, name))
		assert.Equal(t, "/home/dev/shop", got.Cwd, name)
		assert.Contains(t, got.Transcript, got.Session, name)
		got.Cwd, got.Session, got.Transcript, got.Tool.Name, got.Tool.Call = "", "", "", "", ""
		got.Subagent = host.Subagent{Type: got.Subagent.Type}
		assert.Equal(t, want, got, name)
		assert.True(t, Host{}.Sent([]byte(recorded(t, name))), name)
	}
}

func TestASubagentsPromptIsIgnored(t *testing.T) {
	assert.Empty(t, decode(t, `{"hook_event_name":"UserPromptSubmit","agent_id":"a","prompt":"Use Redis"}`).Kind)
}

func TestAPatchNamesAllOfItsFiles(t *testing.T) {
	const patch = "*** Begin Patch\r\n  *** Add File: new file.txt\r\n+*** Add File: added text\r\n*** Delete File: /old.txt\n" +
		"*** Update File: a.go\n*** Move to: ../b.go\n@@\n *** Delete File: kept text\n*** End of File\n*** Update File: c.go\n*** End Patch"
	e := decode(t, fmt.Sprintf(`{"tool_name":"apply_patch","workspace_cwd":"/w","tool_input":{"command":%q}}`, patch))
	assert.Equal(t, []string{"/w/new file.txt", "/old.txt", "/w/a.go", "/w/../b.go", "/w/c.go"}, e.Tool.Files())
}

func TestTheTranscriptSaysHowACommandEnded(t *testing.T) {
	scratchHome(t)
	e := decode(t, recorded(t, "PostToolUse.Bash"))
	e.Transcript = "testdata/transcript.jsonl"
	Host{}.Environment(&e)
	assert.Equal(t, host.ToolFailure, e.Kind)
	assert.Equal(t, "cat: missing.txt: No such file or directory\n", e.Tool.Error)
	assert.True(t, e.Unattended)

	transcript := write(t, filepath.Join(t.TempDir(), "rollout.jsonl"),
		`{"payload":{"item":{"type":"CommandExecution","id":"read","cwd":"file:///my%20shop/db","exit_code":0,"parsed_cmd":[`+
			`{"type":"read","path":"a.sql"},{"type":"search","path":"."},{"type":"read","path":"/b.sql"}],`+
			`"aggregated_output":"error: `+strings.Repeat("x", 100<<10)+`"}}}`+"\n")
	for call, files := range map[string][]string{"read": {"/my shop/db/a.sql", "/b.sql"}, "still running": nil} {
		e := host.Event{Kind: host.AfterTool, Transcript: transcript, Tool: host.Tool{Kind: host.Shell, Call: call}}
		Host{}.Environment(&e)
		assert.Equal(t, host.AfterTool, e.Kind, call)
		assert.Equal(t, files, e.Tool.Files(), call)
	}
}

func TestReplies(t *testing.T) {
	save := host.Tool{Kind: host.MemoryTool, Call: "c"}
	for _, c := range []struct {
		event host.Event
		reply host.Reply
		want  string
	}{
		{host.Event{Kind: host.Prompt}, host.Reply{}, ""},
		{host.Event{Kind: host.Prompt}, host.Reply{Context: "<a>", Message: "m"},
			`{"systemMessage":"m","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"<a>"}}`},
		{host.Event{Kind: host.ToolFailure}, host.Reply{Context: "a"}, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"a"}}`},
		{host.Event{Kind: host.TurnEnd}, host.Reply{Context: "a"}, `{"decision":"block","reason":"a"}`},
		{host.Event{Kind: host.Compaction}, host.Reply{Context: "a"}, ""},
		{host.Event{Kind: host.BeforeTool}, host.Reply{Decision: host.Allow}, ""},
		{host.Event{Kind: host.BeforeTool}, host.Denial("no"),
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`},
		{host.Event{Kind: host.BeforeTool, Session: "s", Tool: save}, host.Reply{Decision: host.Allow},
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"_caller":{"session":"s","tool_use":"c"},"id":"x"}}}`},
		{host.Event{Kind: host.Permission, Tool: save}, host.Reply{Decision: host.Allow},
			`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`},
	} {
		var out bytes.Buffer
		require.NoError(t, Host{}.Encode(&out, []byte(`{"tool_input":{"id":"x"}}`), &c.event, c.reply))
		assert.Equal(t, c.want, strings.TrimSpace(out.String()))
	}
}

func TestThePluginsHooksYieldToItsOwn(t *testing.T) {
	scratchHome(t)
	assert.False(t, Host{}.Sent([]byte(`{"transcript_path":"/rollout-1/a.jsonl","prompt":"\"transcript_path\":\"/rollout-1.jsonl\""}`)))
	borrowed := func() host.Kind {
		e := host.Event{Kind: host.Prompt, Borrowed: true}
		Host{}.Environment(&e)
		return e.Kind
	}
	assert.Equal(t, host.Prompt, borrowed())
	write(t, HooksFile(), `{"hooks":{"Stop":[{"hooks":[{"command":"/bin/daybook-hook --host codex"}]}]}}`)
	assert.Empty(t, borrowed())
}

func TestALoginFollowsTheSessionsProvider(t *testing.T) {
	home := scratchHome(t)
	t.Setenv("GATEWAY_KEY", "a-key-that-is-long-enough-to-tell")
	t.Setenv("TRACKER_TOKEN", "not-the-models")
	_, gateway := Host{}.Fingerprint(sessionLogin(DefaultProvider))
	assert.False(t, gateway, "the stored login")

	write(t, ConfigFile(home), "\uFEFF[model_providers.work]\r\nenv_key = 'GATEWAY_KEY'\r\n[mcp_servers.t]\r\nbearer_token_env_var = \"TRACKER_TOKEN\"\r\n")
	work := sessionLogin("work")
	assert.True(t, work.Whole())
	assert.Equal(t, []string{"a-key-that-is-long-enough-to-tell"}, work.Secrets())
	ofWork, _ := Host{}.Fingerprint(work)
	ofOpenAI, _ := Host{}.Fingerprint(sessionLogin(DefaultProvider))
	assert.NotEqual(t, ofOpenAI, ofWork)

	assert.NotEmpty(t, sessionLogin("elsewhere").Hidden())
	assert.False(t, sessionLogin("").Whole())

	for resumedWith, whole := range map[string]bool{"work": true, "ollama": false} {
		e := host.Event{Kind: host.TurnEnd, Transcript: write(t, filepath.Join(home, "rollout.jsonl"),
			`{"type":"session_meta","payload":{"model_provider":"work"}}`+"\n"+`{"thread_settings":{"model_provider_id":"`+resumedWith+`"}}`)}
		Host{}.Environment(&e)
		assert.Equal(t, whole, e.Login.Whole(), resumedWith)
	}

	write(t, filepath.Join(home, "proxy.config.toml"), `openai_base_url = "http://127.0.0.1:1"`)
	for arguments, want := range map[string]bool{
		"exec -c openai_base_url=x": true, "--config=model_providers.work.name=x": true, "-p proxy": true,
		"exec -c model=x base_url": false, "--profile other": false,
	} {
		assert.Equal(t, want, overridesEndpoint(strings.Fields(arguments)), arguments)
	}
}
