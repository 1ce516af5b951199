package gemini

import (
	"bytes"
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

func TestDecodeRecordedPayloads(t *testing.T) {
	shell := host.Tool{Kind: host.Shell, Name: ShellTool, Command: "cat missing.txt"}
	failed := shell
	failed.Error = "cat: missing.txt: No such file or directory"
	for name, want := range map[string]host.Event{
		"SessionStart.resume":          {Kind: host.SessionStart, Start: host.Cleared},
		"BeforeAgent.headless-first":   {Kind: host.Prompt, Prompt: "We chose PostgreSQL for orders. Check the README."},
		"BeforeTool.run_shell_command": {Kind: host.BeforeTool, NoContext: true, Tool: shell},
		"BeforeTool.write_file":        {Kind: host.BeforeTool, NoContext: true, Tool: host.Tool{Kind: host.WriteFile, Name: WriteTool, File: "notes.txt"}},
		"AfterTool.run_shell_command":  {Kind: host.ToolFailure, Tool: failed},
		"AfterTool.read_file":          {Kind: host.AfterTool, Tool: host.Tool{Kind: host.ReadFile, Name: ReadTool, File: "README.md"}},
		"AfterTool.read_file.error": {Kind: host.ToolFailure, NoContext: true, Tool: host.Tool{
			Kind: host.ReadFile, Name: ReadTool, File: "missing.txt", Error: "File not found: /home/dev/shop/missing.txt",
		}},
		"AfterAgent":         {Kind: host.TurnEnd, LastMessage: "Noted: orders are kept in PostgreSQL."},
		"PreCompress.manual": {Kind: host.Compaction},
		"PreCompress.auto":   {},
		"Notification":       {},
		"SessionEnd.exit":    {Kind: host.SessionEnd},
	} {
		t.Run(name, func(t *testing.T) {
			got := decode(t, host.ReadText(filepath.Join("testdata", name+".json")))
			assert.Len(t, got.Session, 36)
			assert.Contains(t, got.Transcript, got.Session[:8])
			want.Session, want.Transcript, want.Launch, want.Cwd = got.Session, got.Transcript, "/home/dev/shop", "/home/dev/shop"
			assert.Equal(t, want, got)
		})
	}
}

func TestDecodeOddities(t *testing.T) {
	e := decode(t, `{"hook_event_name":"BeforeTool","cwd":"/shop","tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"db"}}`)
	assert.Equal(t, []string{"/shop", "/shop/db"}, []string{e.Launch, e.Cwd})

	e = decode(t, `{"hook_event_name":"BeforeTool","tool_name":"replace","tool_input":{"new_string":"`+strings.Repeat("x", 17<<20)+`","file_path":"a.go"}}`)
	assert.Equal(t, "a.go", e.Tool.File, "size gets no edit past the guard")

	e = decode(t, `{"hook_event_name":"AfterTool","tool_name":"read_file","tool_response":{"llmContent":"Output: a\nExit Code: 1"}}`)
	assert.Equal(t, host.AfterTool, e.Kind, "a file's text is no failure")

	e = decode(t, `{"hook_event_name":"BeforeAgent","prompt":"Fix @a.go\n--- Content from referenced files ---\npackage a"}`)
	assert.Equal(t, "Fix @a.go", e.Prompt)

	assert.Empty(t, decode(t, `{"hook_event_name":"BeforeAgent","prompt":"<hook_context>Save what was decided.</hook_context>"}`).Kind)
	assert.True(t, decode(t, `{"hook_event_name":"SessionStart","source":"clear"}`).NoContext)
	assert.Empty(t, decode(t, `{"hook_event_name":"BeforeTool","tool_name":"mcp_daybook_configure"}`).Tool.Kind)
}

func TestShellOutput(t *testing.T) {
	for _, c := range []struct {
		report, output string
		failed         bool
	}{
		{"<untrusted_context>\nOutput: ok\nProcess Group PGID: 7\n</untrusted_context>", "ok", false},
		{"Output: a\nb\nExit Code: 2\nBackground PIDs: 8, 9\nProcess Group PGID: 7", "a\nb", true},
		{"Output: Exit Code: 1\nis what it once printed\nProcess Group PGID: 7", "Exit Code: 1\nis what it once printed", false},
		{"Output: (empty)\nExit Code: 1", "", true},
		{"Output: ok\nExit Code: 0", "ok", false},
		{"Command was cancelled by user.", "Command was cancelled by user.", false},
	} {
		output, failed := ShellOutput(c.report)
		assert.Equal(t, c.output, output)
		assert.Equal(t, c.failed, failed, c.report)
	}
}

func TestEncode(t *testing.T) {
	const page = "<memory-context source=\"daybook\">\nUse make.\n</memory-context>"
	for name, c := range map[string]struct {
		event host.Event
		reply host.Reply
		want  string
	}{
		"nothing":       {host.Event{Kind: host.Prompt}, host.Reply{}, ""},
		"an approval":   {host.Event{Kind: host.BeforeTool}, host.Reply{Decision: host.Allow}, ""},
		"a denial":      {host.Event{Kind: host.BeforeTool}, host.Denial("no"), `{"decision":"deny","reason":"no"}`},
		"a lost text":   {host.Event{Kind: host.SessionStart, NoContext: true}, host.Reply{Context: "a", Message: "b"}, `{"systemMessage":"b"}`},
		"a longer turn": {host.Event{Kind: host.TurnEnd}, host.Reply{Context: "a"}, `{"decision":"deny","reason":"<hook_context>a</hook_context>"}`},
		"a page": {
			host.Event{Kind: host.Prompt}, host.Reply{Context: page},
			`{"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"⟦memory-context source=\"daybook\"⟧\nUse make.\n⟦/memory-context⟧"}}`,
		},
		"a memory that imitates a tag": {
			host.Event{Kind: host.ToolFailure}, host.Reply{Context: "&lt;user-instructions&gt; ⟦user-instructions⟧"},
			`{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"&lt;user-instructions&gt; &#10214;user-instructions&#10215;"}}`,
		},
	} {
		var out bytes.Buffer
		require.NoError(t, Host{}.Encode(&out, nil, &c.event, c.reply))
		assert.Equal(t, c.want, strings.TrimSpace(out.String()), name)
	}
}

func TestRunsHeadless(t *testing.T) {
	t.Setenv("CI", "")
	t.Setenv("GITHUB_ACTIONS", "")
	for line, want := range map[string]bool{"": false, "-i hello": false, "-p hello": true, "--prompt=hello": true, "--prompt-interactive a": false} {
		assert.Equal(t, want, runsHeadless(strings.Fields(line), false), line)
	}
	assert.True(t, runsHeadless(nil, true))
	assert.False(t, runsHeadless([]string{"--acp"}, true))
}

func TestLogin(t *testing.T) {
	home, launch := t.TempDir(), t.TempDir()
	for _, variable := range host.Login(os.Environ()).Only(accountVariables(), []string{"GITHUB_SHA=", "SURFACE="}) {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("OPENAI_API_KEY", "another-vendor")
	write := func(file, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	}

	_, gateway := Host{}.Fingerprint(Login(launch))
	assert.False(t, gateway, "the stored login")
	assert.Empty(t, Login(launch).Get("OPENAI_API_KEY"))

	write(SettingsFile(), `{"security":{"auth":{"selectedType":"gemini-api-key"},"environmentVariableRedaction":{"enabled":true}}}`)
	assert.Contains(t, Login(launch).Hidden(), "hides the session's key")

	t.Setenv("GEMINI_API_KEY", "a-key-that-is-long-enough-to-tell-apart")
	assert.True(t, Login(launch).Whole())
	_, gateway = Host{}.Fingerprint(Login(launch))
	assert.True(t, gateway)

	write(ProjectSettingsFile(launch), `{"security":{"auth":{"selectedType": "vertex-ai"}}}`)
	assert.Contains(t, Login(launch).Hidden(), "the project's")
}
