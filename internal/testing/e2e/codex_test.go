//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/testing/mockapi"
	"daybook/internal/testing/sandbox"
)

// A codexHost is a sandbox that has Codex CLI on its PATH, with a scripted model behind it.
type codexHost struct {
	*sandbox.Sandbox
	api *mockapi.Server
	t   *testing.T
}

func newCodex(t *testing.T) *codexHost {
	t.Helper()
	api := mockapi.New(t)
	return addCodex(t, sandbox.New(t), api)
}

// addCodex sets the client up in a sandbox. Its model answers "Done." unless the test scripts something else.
func addCodex(t *testing.T, s *sandbox.Sandbox, api *mockapi.Server) *codexHost {
	t.Helper()
	api.Always(mockapi.Any, mockapi.Say("Done."))
	linkClient(t, s, "codex")
	linkMissing(s, "node", "bash")
	s.Write(filepath.Join(s.Home, ".codex/config.toml"), `model_provider = "mock"
allow_login_shell = false # which would replace the PATH
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "`+api.URL+`/v1"
env_key = "MOCK_KEY"
`)
	// The client would fetch a list of plugins. Nothing can listen on this proxy's port.
	s.Env = append(s.Env, "MOCK_KEY=dummy-key-for-the-mock-of-openai", "HTTPS_PROXY=http://127.0.0.1:0", "NO_PROXY=127.0.0.1")
	s.Run("daybook", "config", "set", "--user", "capture.cues", "false") // so that a drafter is asked only about conversations
	return &codexHost{Sandbox: s, api: api, t: t}
}

// codexDrafter matches the requests of a drafter.
var codexDrafter = mockapi.Contains("Answer with one JSON object")

// codexThread matches the requests of the session's main agent, or those of its subagents.
func codexThread(subagent bool) mockapi.Match {
	return func(r mockapi.Request) bool {
		return !codexDrafter(r) && strings.Contains(string(r.Body), `\"thread_source\":\"subagent\"`) == subagent
	}
}

// ask runs a session of one prompt in the client's sandbox.
func (h *codexHost) ask(prompt string) (s session) {
	h.t.Helper()
	before := len(h.api.Requests(codexThread(false)))
	out, _ := runClient(h.t, h.Command("codex", "exec", "--json", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", "-"), prompt)
	for line := range strings.Lines(out) {
		var event struct {
			Thread string `json:"thread_id"`
			Item   struct{ Type, Text string }
		}
		require.NoError(h.t, json.Unmarshal([]byte(line), &event), line)
		if event.Item.Type == "agent_message" {
			s.Answer = event.Item.Text
		}
		s.ID = cmp.Or(s.ID, event.Thread)
	}
	requests := h.api.Requests(codexThread(false))
	require.Greater(h.t, len(requests), before, out)
	s.seen = requests[len(requests)-1].Text()
	require.Contains(h.t, s.seen, prompt)
	return s
}

func codexCall(tool, arguments string) mockapi.Reply {
	return mockapi.Script(fmt.Sprintf("try { text(await tools.%s(%s)) } catch (e) { text(String(e)) }", tool, arguments))
}

func codexShell(command string) mockapi.Reply {
	return codexCall("exec_command", fmt.Sprintf(`{"cmd":%q}`, command))
}

func codexPatch(files ...string) mockapi.Reply {
	patch := "*** Begin Patch\n"
	for _, file := range files {
		patch += "*** Add File: " + file + "\n+{}\n"
	}
	return codexCall("apply_patch", fmt.Sprintf("%q", patch+"*** End Patch"))
}

// capture has a person state a decision, which the drafter then finds.
func (h *codexHost) capture(said, title, decision string) session {
	h.t.Helper()
	h.Run("daybook", "config", "set", "--user", "capture.unattended", "true")
	h.api.Once(codexDrafter, mockapi.Say(fmt.Sprintf(
		`{"drafts":[{"action":"create","evidence":[%q],"cues":["speed up the lookups"],"record":{"category":"decision","title":%q,
		"content":{"status":"accepted","context":"It had to be settled","decision":%q,"rationale":["simple"]}}}]}`, said, title, decision)))
	s := h.ask(said)
	h.Run("daybook", "wait")
	return s
}

func TestCodexRecallsGuardsAndUsesTheTools(t *testing.T) {
	h := newCodex(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "codex", "--no-model")
	h.Run("daybook", "save", "-c", "decision", "--files", "db/schema.sql", "Columns are never dropped")
	h.Write("db/schema.sql", "create table orders ();\n")
	h.api.Once(codexThread(false),
		codexShell("echo label-worker: connection pool exhausted; exit 3"),
		codexCall("exec_command", fmt.Sprintf(`{"cmd":"cat schema.sql","workdir":%q}`, h.Path("db"))),
		codexPatch("plain.txt", ".claude/memory/decisions/patched.json"),
		codexShell("echo {} > .claude/memory/decisions/echoed.json"),
		codexShell("daybook save -c decision 'Use Redis'"),
		codexCall("mcp__daybook__save", `{"category":"decision","text":"Use SQLite for the cache"}`),
		codexCall("mcp__daybook__configure", `{"key":"retrieval.max_inject","value":"1"}`),
		mockapi.Use("collaboration.spawn_agent", `{"task_name":"count_otters","message":"Count the otters.","fork_turns":"none"}`),
		mockapi.Use("collaboration.wait_agent", `{"timeout_ms":60000}`))
	h.api.Once(codexThread(true), codexCall("mcp__daybook__save", `{"category":"constraint","text":"Otters are counted in pairs"}`))

	s := h.ask(rateQuestion)

	assert.Contains(t, s.recalled(), firmPreference, "the briefing")
	assert.Contains(t, s.recalled(), rateLimit, "recall at the prompt")
	requests := h.api.Requests(codexThread(false))
	for i, memory := range []string{workerRunbook, "Columns are never dropped"} {
		assert.Greater(t, strings.Count(requests[i+1].Text(), memory), strings.Count(requests[i].Text(), memory), "%s comes with its command", memory)
	}
	for _, name := range []string{"patched.json", "echoed.json"} {
		assert.Contains(t, s.seen, name+" is written by daybook from its journal")
		assert.NoFileExists(t, h.Path(".claude/memory/decisions/"+name))
	}
	assert.Contains(t, s.seen, "unix sockets are blocked here")
	assert.Contains(t, h.Run("daybook", "audit", "--actor", "agent:codex", "--session", s.ID), "use-sqlite-for-the-cache")
	assert.NotEqual(t, "1\n", h.Run("daybook", "config", "get", "retrieval.max_inject"), "that tool needs permission")

	require.NotEmpty(t, h.api.Requests(codexThread(true)))
	assert.Contains(t, h.api.Requests(codexThread(true))[0].Text(), firmPreference)
	assert.Regexp(t, "otters-are-counted-in-pairs.*Codex CLI", h.Run("daybook", "audit", "--actor", "agent:default", "--session", s.ID))
	assert.Contains(t, h.Run("daybook", "--json", "agents", "--session", s.ID), "count_otters")
}

func TestCodexCapturesWithItsOwnDrafter(t *testing.T) {
	const said = "We decided to keep the cache in SQLite because it is simple."
	h := newCodex(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "codex", "--no-model")
	written := h.Path("drafted.txt")
	h.api.Once(codexDrafter, codexPatch(written))

	s := h.capture(said, "The cache database", "The cache uses SQLite")

	assert.Contains(t, h.Run("daybook", "show", "the-cache-database"), "The cache uses SQLite")
	assert.NoFileExists(t, written, "the drafter's sandbox is read-only")
	drafting := h.api.Requests(codexDrafter)[0]
	assert.Contains(t, s.recalled(), firmPreference)
	assert.Contains(t, drafting.Text(), "<conversation>\n<human>"+said+"</human>\n<assistant>Done.</assistant>\n</conversation>")
	assert.Equal(t, "Bearer dummy-key-for-the-mock-of-openai", drafting.Header.Get("Authorization"))
	assert.Contains(t, string(drafting.Body), "### `apply_patch", "the one that cannot be taken away")
	for _, tool := range []string{"exec_command", "view_image", "spawn_agent"} {
		assert.NotContains(t, string(drafting.Body), "### `"+tool, "a tool for scripts")
		assert.False(t, mockapi.Offers(tool)(drafting), tool)
	}
	assert.NotContains(t, string(drafting.Body), "mcp__daybook")
	saved, _ := filepath.Glob(filepath.Join(h.Home, ".codex/sessions/*/*/*/*"))
	assert.Len(t, saved, 1, "the drafter's session is not saved")
}

func TestCodexGoesOnWithoutDaybook(t *testing.T) {
	h := newCodex(t)
	h.AddSampleStore()
	h.Run("daybook", "install", "codex", "--no-model")
	h.Run("daybook", "wait")
	unharmed := func(file string) {
		t.Helper()
		h.api.Once(codexThread(false), codexPatch(file))
		s := h.ask(rateQuestion)
		assert.Equal(t, "Done.", s.Answer)
		assert.Empty(t, s.recalled())
		assert.FileExists(t, h.Path(file))
	}

	service := client.ReadInfo(h.Path(".git/daybook")).PID
	require.Positive(t, service)
	require.NoError(t, syscall.Kill(service, syscall.SIGSTOP))
	func() {
		defer func() { assert.NoError(t, syscall.Kill(service, syscall.SIGCONT)) }()
		unharmed("frozen.txt")
	}()

	h.Run("daybook", "disable")
	unharmed("disabled.txt")
}

func TestCodexWithTheClaudeCodePluginRecallsOnce(t *testing.T) {
	h := newCodex(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	plugin := filepath.Join(h.Dir, "plugin")
	h.Run("daybook", "install", "--dir", plugin, "--no-model")
	h.Run("codex", "plugin", "marketplace", "add", plugin)
	h.Run("codex", "plugin", "add", "daybook@daybook")
	assert.Equal(t, 1, strings.Count(h.ask(rateQuestion).seen, rateLimit), "from the plugin alone")

	assert.Contains(t, h.Run("daybook", "install", "codex", "--no-model"), "codex plugin remove")
	s := h.ask(rateQuestion)
	assert.Equal(t, 1, strings.Count(s.seen, rateLimit))
	assert.Equal(t, 1, strings.Count(s.seen, firmPreference))
	assert.Contains(t, h.Try("", "daybook", "doctor").Stdout, "only once you trust them")

	assert.Contains(t, h.Run("daybook", "uninstall"), "codex plugin remove")
	assert.NoFileExists(t, filepath.Join(h.Home, ".codex/hooks.json"))
	assert.NotContains(t, h.Read(filepath.Join(h.Home, ".codex/config.toml")), "mcp_servers")
}
