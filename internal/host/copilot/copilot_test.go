package copilot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
)

const session = "4cbdb913-0f77-4d74-978d-3718f844c4a5"

func decode(t *testing.T, payload string) host.Event {
	t.Helper()
	e, _, err := Host{}.Decode(strings.NewReader(payload), "")
	require.NoError(t, err)
	return e
}

func TestDecodeReadsRealPayloads(t *testing.T) {
	explore := host.Subagent{ID: "0e981879-d86f-4ec1-9e02-6bb5c2529b5b", Type: "explore"}
	for name, want := range map[string]host.Event{
		"SessionStart.resume":            {Kind: host.SessionStart, Start: host.Resumed},
		"UserPromptSubmit":               {Kind: host.Prompt, Prompt: "We chose PostgreSQL for orders. Check the README."},
		"UserPromptSubmit.subagent":      {Subagent: explore, Prompt: "Look at the README."},
		"PreToolUse.Bash":                {Kind: host.BeforeTool, Tool: host.Tool{Kind: host.Shell, Name: "Bash", Command: "cat missing.txt"}},
		"PreToolUse.Write":               {Kind: host.BeforeTool, Tool: host.Tool{Kind: host.WriteFile, Name: "Write", File: "/home/dev/shop/notes.txt"}},
		"PreToolUse.Agent":               {Kind: host.BeforeTool, Tool: host.Tool{Kind: host.LaunchSubagent, Name: "Agent", Task: "Look", SubagentType: "explore"}},
		"PermissionRequest.probe-search": {Kind: host.Permission, Tool: host.Tool{Name: "probe/search"}},
		"PostToolUse.Read":               {Kind: host.AfterTool, Tool: host.Tool{Kind: host.ReadFile, Name: "Read", File: "/home/dev/shop/README.md"}},
		"PostToolUse.Bash":               {Kind: host.ToolFailure, Tool: host.Tool{Kind: host.Shell, Name: "Bash", Error: "cat: missing.txt: No such file or directory"}},
		"PostToolUseFailure.Read":        {Kind: host.ToolFailure, Tool: host.Tool{Kind: host.ReadFile, Name: "Read", File: "/home/dev/shop/missing.txt", Error: "Path does not exist"}},
		"SubagentStart":                  {Kind: host.SubagentStart, Subagent: explore},
		"SubagentStop":                   {Kind: host.SubagentEnd, Subagent: explore, LastMessage: "A shop."},
		"Stop.subagent":                  {Subagent: explore},
		"Stop":                           {Kind: host.TurnEnd},
		"PreCompact.manual":              {Kind: host.Compaction},
	} {
		t.Run(name, func(t *testing.T) {
			payload, err := os.ReadFile(filepath.Join("testdata", name+".json"))
			require.NoError(t, err)
			e := decode(t, string(payload))
			assert.NotEmpty(t, e.Session)
			if want.Subagent == explore {
				assert.Equal(t, session, e.Session, "the main agent's")
			}
			want.Cwd, want.Session, want.Transcript = "/home/dev/shop", e.Session, e.Transcript
			assert.Equal(t, want, e)
		})
	}
}

func TestDecodeTellsToolsApart(t *testing.T) {
	for members, want := range map[string]host.Tool{
		`"tool_name":"Edit","tool_input":"*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n"`: {Kind: host.WriteFile, Name: "Edit", File: "a", MoreFiles: []string{"b"}},
		`"tool_name":"Edit","tool_input":{"command":"view","path":"a"}`:                                {Kind: host.ReadFile, Name: "Edit", File: "a"},
		`"tool_name":"Write","tool_input":{"description":7,"path":"a"}`:                                {Kind: host.WriteFile, Name: "Write", File: "a"},
		`"toolName":"daybook/save"`:       {Kind: host.MemoryTool, Name: "save"},
		`"toolName":"daybook/configure"`:  {Name: "daybook/configure"},
		`"toolName":"daybook-other/save"`: {Name: "daybook-other/save"},
		`"toolName":"memory/save"`:        {Name: "memory/save"},
	} {
		assert.Equal(t, want, decode(t, "{"+members+"}").Tool, members)
	}
}

func TestOnlyTheLastStatusLineShowsAFailure(t *testing.T) {
	for result, want := range map[string]bool{
		"no\n<shellId: 0 completed with exit code 10>":                                     true,
		"<shellId: 0 completed with exit code 1>\n<shellId: 1 completed with exit code 0>": false,
		"<command started in background with shellId: 0>":                                  false,
		"exit code 1": false,
	} {
		_, failed := ShellFailure(result)
		assert.Equal(t, want, failed, result)
	}
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		kind  host.Kind
		reply host.Reply
		want  string
	}{
		{host.Prompt, host.Reply{}, ""},
		{host.Prompt, host.Reply{Context: "<a>", Message: "b"}, `{"type":"progress","message":"b"}` + "\n" + `{"additionalContext":"<a>"}`},
		{host.BeforeTool, host.Denial("no"), `{"permissionDecision":"deny","permissionDecisionReason":"no"}`},
		{host.BeforeTool, host.Reply{Decision: host.Allow}, ""},
		{host.Permission, host.Reply{Decision: host.Allow}, `{"behavior":"allow"}`},
		{host.TurnEnd, host.Reply{Context: "a"}, `{"decision":"block","reason":"<system_reminder>\na\n</system_reminder>"}`},
	} {
		var out strings.Builder
		require.NoError(t, Host{}.Encode(&out, nil, &host.Event{Kind: c.kind}, c.reply))
		assert.Equal(t, c.want, strings.TrimSpace(out.String()))
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestEnvironmentFindsTheTranscriptAndTheAnswer(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	path := filepath.Join(SessionsDir(), session, TranscriptName)
	write(t, path, `{"type":"assistant.message","data":{"content":"Done."}}`+"\n"+`{"type":"assistant.message","data":{"content":"Mine."},"agentId":"a"}`+"\n")
	e := host.Event{Kind: host.TurnEnd, Session: session}
	Host{}.Environment(&e)
	assert.Equal(t, path, e.Transcript)
	assert.Equal(t, "Done.", e.LastMessage)

	e = host.Event{Kind: host.SessionEnd, Session: "../elsewhere"}
	Host{}.Environment(&e)
	assert.Empty(t, e.Transcript)
}

func TestThePluginServesOnlyWithoutOwnHooks(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	t.Setenv("COPILOT_HOOK_DIR", "/plugin/hooks")
	assert.True(t, Host{}.Sent([]byte(`{"timestamp":"now"}`)))
	assert.False(t, Host{}.Sent([]byte(`{"prompt":"\"timestamp\":"}`)), "Claude Code's payload")

	e := host.Event{Kind: host.Prompt, Borrowed: true}
	Host{}.Environment(&e)
	assert.Equal(t, host.Prompt, e.Kind)
	write(t, HooksFile(), "{}")
	Host{}.Environment(&e)
	assert.Empty(t, e.Kind)
}

func TestThePluginsServerFindsTheProject(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	t.Setenv("COPILOT_PLUGIN_ROOT", "/plugin")
	for value, want := range map[string]string{"/a b": "/a b", `'/it''s: #1'`: "/it's: #1", `"/a\tb"`: "/a\tb"} {
		write(t, sessionFile(session, "workspace.yaml"), "id: 1\r\ncwd: "+value+"\r\n")
		assert.Equal(t, want, Host{}.LaunchDir(session))
	}
}

func TestALoginThatTheClientWithholdsIsHidden(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	t.Setenv("GH_TOKEN", "given-to-hooks")
	t.Setenv(ProviderVariable, "")
	assert.True(t, client{environment: host.Login{"GH_TOKEN=given-to-hooks"}}.login().Whole())
	assert.False(t, client{}.login().Checked(), "the client cannot be seen")

	l := client{environment: host.Login{ProviderVariable + "=http://127.0.0.1:1", "COPILOT_PROVIDER_API_KEY=withheld-key"}}.login()
	assert.Contains(t, l.Hidden(), ProviderVariable)
	assert.NotContains(t, strings.Join(l, " "), "withheld-key")

	write(t, filepath.Join(Home(), "providers.json"), "{}")
	assert.Contains(t, Login().Hidden(), "providers.json")
}

func TestHeadless(t *testing.T) {
	for words, want := range map[string]bool{"copilot -p hi": true, "copilot --prompt=hi": true, "copilot -i hi": false, "copilot": false} {
		assert.Equal(t, want, client{arguments: strings.Fields(words)}.headless(), words)
	}
}
