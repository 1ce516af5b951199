//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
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

// A copilotHost is a sandbox that has Copilot CLI on its PATH, with a scripted model as its provider.
type copilotHost struct {
	*sandbox.Sandbox
	api *mockapi.Server
	t   *testing.T
}

func newCopilot(t *testing.T) *copilotHost {
	t.Helper()
	api := mockapi.New(t)
	return addCopilot(t, sandbox.New(t), api)
}

// addCopilot sets the client up in a sandbox. Its model answers "Done." unless the test scripts something else.
func addCopilot(t *testing.T, s *sandbox.Sandbox, api *mockapi.Server) *copilotHost {
	t.Helper()
	api.Always(mockapi.Any, mockapi.Say("Done."))
	linkClient(t, s, "copilot")
	linkMissing(s, "node", "bash")
	// A script names the provider, so that no run goes elsewhere. That includes a drafter's on the stored login.
	script, linked := filepath.Join(s.Bin, "copilot"), filepath.Join(s.Bin, "copilot-client")
	require.NoError(t, os.Rename(script, linked))
	require.NoError(t, os.WriteFile(script, fmt.Appendf(nil, `#!/bin/sh
export COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=mock COPILOT_PROVIDER_TYPE=anthropic
export COPILOT_PROVIDER_BASE_URL=%s COPILOT_PROVIDER_API_KEY=dummy-key-for-the-mock
exec %q "$@"
`, api.URL, linked), 0o700))
	s.Run("daybook", "config", "set", "--user", "capture.cues", "false") // so that a drafter is asked only about conversations
	return &copilotHost{Sandbox: s, api: api, t: t}
}

// The requests of a drafter, and those of the session's main agent.
var (
	copilotDrafter = mockapi.Contains("Answer with one JSON object")
	copilotMain    = mockapi.Offers("read_agent")
)

// ask runs a session of one prompt, with further flags for the client.
func (h *copilotHost) ask(prompt string, flags ...string) (s session) {
	h.t.Helper()
	before := len(h.api.Requests(copilotMain))
	args := append([]string{"--output-format=json", "--allow-tool=shell", "--allow-tool=write", "-p", prompt}, flags...)
	out, _ := runClient(h.t, h.Command("copilot", args...), "")
	for line := range strings.Lines(out) {
		var event struct {
			Type, SessionID string
			Data            struct{ Content json.RawMessage }
		}
		require.NoError(h.t, json.Unmarshal([]byte(line), &event), line)
		if event.Type == "assistant.message" {
			require.NoError(h.t, json.Unmarshal(event.Data.Content, &s.Answer))
		}
		s.ID = cmp.Or(event.SessionID, s.ID)
	}
	requests := h.api.Requests(copilotMain)
	require.Greater(h.t, len(requests), before, out)
	s.seen = requests[len(requests)-1].Text()
	require.Contains(h.t, s.seen, prompt)
	return s
}

func copilotShell(command string) mockapi.Reply {
	return mockapi.Use("bash", fmt.Sprintf(`{"command":%q,"description":"Run"}`, command))
}

func (h *copilotHost) create(file string) mockapi.Reply {
	return mockapi.Use("create", fmt.Sprintf(`{"path":%q,"file_text":"{}"}`, h.Path(file)))
}

func TestCopilotRecallsGuardsAndUsesTheTools(t *testing.T) {
	h := newCopilot(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "copilot", "--no-model")
	h.Run("daybook", "save", "-c", "decision", "--files", "db/schema.sql", "Columns are never dropped")
	h.Write("db/schema.sql", "create table orders ();\n")
	h.api.Once(copilotMain,
		copilotShell("echo label-worker: connection pool exhausted; exit 3"),
		mockapi.Use("view", fmt.Sprintf(`{"path":%q}`, h.Path("db/schema.sql"))),
		h.create(".claude/memory/decisions/created.json"),
		copilotShell("echo {} > .claude/memory/decisions/echoed.json"),
		copilotShell("daybook save -c decision 'Queue the mail in Redis'"),
		mockapi.Use("daybook-save", `{"category":"decision","text":"Use SQLite for the cache"}`),
		mockapi.Use("daybook-configure", `{"key":"retrieval.max_inject","value":"1"}`),
		mockapi.Use("task", `{"agent_type":"explore","name":"otters","description":"Otter census","prompt":"Count the otters.","mode":"sync"}`))

	s := h.ask(rateQuestion)

	assert.Equal(t, 1, strings.Count(s.recalled(), firmPreference), "the briefing")
	assert.Equal(t, 1, strings.Count(s.recalled(), rateLimit), "recall at the prompt")
	requests := h.api.Requests(copilotMain)
	for i, memory := range []string{workerRunbook, "Columns are never dropped"} {
		assert.Greater(t, strings.Count(requests[i+1].Text(), memory), strings.Count(requests[i].Text(), memory), "%s comes with its tool", memory)
	}
	for _, name := range []string{"created.json", "echoed.json"} {
		assert.Contains(t, s.seen, name+" is written by daybook from its journal")
		assert.NoFileExists(t, h.Path(".claude/memory/decisions/"+name))
	}
	saved := h.Run("daybook", "audit", "--actor", "agent:copilot", "--session", s.ID)
	assert.Contains(t, saved, "queue-the-mail-in-redis")
	assert.Contains(t, saved, "use-sqlite-for-the-cache")
	assert.NotEqual(t, "1\n", h.Run("daybook", "config", "get", "retrieval.max_inject"), "that tool needs permission")

	subagent := h.api.Requests(mockapi.OpensWith("Count the otters."))
	require.NotEmpty(t, subagent)
	assert.Contains(t, subagent[0].Text(), firmPreference)
	runs := h.Run("daybook", "--json", "agents", "--session", s.ID)
	assert.Contains(t, runs, "Otter census")
	assert.Contains(t, runs, "completed")

	h.Run("copilot", "--resume="+s.ID, "-p", "/compact")
	assert.Contains(t, h.ask("Go on.", "--resume="+s.ID).recalled(), firmPreference, "the briefing after compaction")
}

func TestCopilotCapturesWithItsOwnDrafter(t *testing.T) {
	const said = "We decided to keep the cache in SQLite because it is simple."
	h := newCopilot(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "copilot", "--no-model")
	h.Run("daybook", "config", "set", "--user", "capture.unattended", "true")

	h.ask("We decided to send the mail through Postfix because it is there.")
	h.Run("daybook", "wait")
	assert.Empty(t, h.api.Requests(copilotDrafter), "the client keeps the session's provider from hooks, and the stored login may be another's")

	h.Run("daybook", "config", "set", "--user", "capture.stored_login", "true")
	h.api.Always(copilotDrafter, mockapi.Say(`{"drafts":[]}`))
	ofThis := func(r mockapi.Request) bool { return copilotDrafter(r) && mockapi.Contains(said)(r) }
	h.api.Once(ofThis, mockapi.Say(fmt.Sprintf(
		`{"drafts":[{"action":"create","evidence":[%q],"cues":["speed up the lookups"],"record":{"category":"decision","title":"The cache database",
		"content":{"status":"accepted","context":"It had to be settled","decision":"The cache uses SQLite","rationale":["simple"]}}}]}`, said)))
	s := h.ask(said)
	h.Run("daybook", "wait")

	assert.Contains(t, h.Run("daybook", "show", "the-cache-database"), "The cache uses SQLite")
	assert.Regexp(t, "the-cache-database.*Copilot CLI", h.Run("daybook", "audit", "--session", s.ID))
	assert.Contains(t, s.recalled(), firmPreference)
	drafting := h.api.Requests(ofThis)[0]
	assert.Contains(t, drafting.Text(), "<conversation>\n<human>"+said+"</human>\n<assistant>Done.</assistant>\n</conversation>")
	assert.Empty(t, drafting.Tools)
	saved, _ := filepath.Glob(filepath.Join(h.Home, ".copilot/session-state/*/events.jsonl"))
	assert.Len(t, saved, 2, "the drafter's session is not saved")
}

func TestCopilotGoesOnWithoutDaybook(t *testing.T) {
	h := newCopilot(t)
	h.AddSampleStore()
	h.Run("daybook", "install", "copilot", "--no-model")
	h.Run("daybook", "wait")
	unharmed := func(file string) {
		t.Helper()
		h.api.Once(copilotMain, copilotShell("echo > "+file))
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

	hooks := filepath.Join(h.Home, ".copilot/hooks/daybook.json")
	h.Write(hooks, strings.ReplaceAll(h.Read(hooks), "daybook-hook", "gone/daybook-hook"))
	unharmed("missing.txt")
}

func TestCopilotWithTheClaudeCodePluginRecallsOnce(t *testing.T) {
	h := newCopilot(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "save", "-c", "decision", "Otters are counted in pairs")
	plugin := filepath.Join(h.Dir, "plugin")
	h.Run("daybook", "install", "--dir", plugin, "--no-model")
	h.Run("copilot", "plugin", "marketplace", "add", plugin)
	h.Run("copilot", "plugin", "install", "daybook@daybook")
	h.api.Once(copilotMain, mockapi.Use("memory-search", `{"query":"otters"}`))
	s := h.ask(rateQuestion)
	assert.Equal(t, 1, strings.Count(s.seen, rateLimit), "from the plugin alone")
	assert.Contains(t, s.seen, "counted in pairs", "its server finds the project")

	assert.Contains(t, h.Run("daybook", "install", "copilot", "--no-model"), "plugin off")
	assert.Equal(t, 1, strings.Count(h.ask(rateQuestion).seen, rateLimit))
	requests := h.api.Requests(copilotMain)
	assert.False(t, mockapi.Offers("memory-search")(requests[len(requests)-1]))

	h.Run("daybook", "uninstall")
	for _, file := range []string{"hooks/daybook.json", "mcp-config.json", "settings.json"} {
		assert.NoFileExists(t, filepath.Join(h.Home, ".copilot", file))
	}
}

func TestCopilotsSandboxReachesTheService(t *testing.T) {
	needed := []string{"bwrap", "slirp4netns", "unshare", "nsenter", "ip", "iptables", "ip6tables", "iptables-restore", "ip6tables-restore"}
	for _, program := range needed {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("Copilot CLI's sandbox needs %s on Linux", program)
		}
	}
	h := newCopilot(t)
	linkMissing(h.Sandbox, append(needed, "sleep", "true", "env", "grep")...)
	// The sandbox shows the folders on the PATH, and not those that their links lead to.
	h.Env = append(h.Env, sandbox.HookSlack, "PATH="+h.Bin+":"+sandbox.Binaries(t))
	h.AddSampleStore()
	h.Run("daybook", "install", "copilot", "--no-model")
	h.Run("daybook", "wait")
	h.api.Once(copilotMain, copilotShell("daybook save -c decision 'Otters are counted in pairs'"))

	s := h.ask(rateQuestion, "--sandbox")

	assert.Equal(t, "Done.", s.Answer)
	assert.Contains(t, s.recalled(), rateLimit)
	assert.Contains(t, s.seen, "created decision/otters-are-counted-in-pairs")
}
