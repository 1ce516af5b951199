//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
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

// A geminiHost is a sandbox that has Gemini CLI on its PATH, with a scripted model behind it.
type geminiHost struct {
	*sandbox.Sandbox
	api *mockapi.Server
	t   *testing.T
}

func newGemini(t *testing.T) *geminiHost {
	t.Helper()
	api := mockapi.New(t)
	return addGemini(t, sandbox.New(t), api)
}

const geminiSettings = `{
  // A comment of the user's.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "tools": {"useRipgrep": false}
}
`

// addGemini sets the client up in a sandbox. Its model answers "Done." unless the test scripts something else.
func addGemini(t *testing.T, s *sandbox.Sandbox, api *mockapi.Server) *geminiHost {
	t.Helper()
	api.Always(mockapi.Any, mockapi.Say("Done."))
	linkClient(t, s, "gemini")
	linkMissing(s, "node", "bash")
	s.Write(filepath.Join(s.Home, ".gemini/settings.json"), geminiSettings)
	s.Write(filepath.Join(s.Home, ".gemini/trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, s.Path(".")))
	s.Env = append(s.Env, "GEMINI_API_KEY=dummy-key-for-the-mock-of-google", "GOOGLE_GEMINI_BASE_URL="+api.URL,
		"GEMINI_CLI_NO_RELAUNCH=true") // which halves the time of a run
	s.Run("daybook", "config", "set", "--user", "capture.cues", "false") // so that a drafter is asked only about conversations
	return &geminiHost{Sandbox: s, api: api, t: t}
}

var (
	geminiAgent   = mockapi.Offers("read_file")
	geminiDrafter = mockapi.Contains("Answer with one JSON object")
)

// ask runs a session of one prompt, in which the agent may edit files and run commands. In what the model saw,
// daybook's tags have the brackets that they have in other hosts.
func (h *geminiHost) ask(prompt string, flags ...string) session {
	h.t.Helper()
	before := len(h.api.Requests(geminiAgent))
	args := append([]string{"-m", "flash", "-o", "json", "--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command"}, flags...)
	out, complaints := runClient(h.t, h.Command("gemini", args...), prompt)
	var result struct {
		Session  string `json:"session_id"`
		Response string
	}
	require.NoError(h.t, json.Unmarshal([]byte(out), &result), out)
	requests := h.api.Requests(geminiAgent)
	require.Greater(h.t, len(requests), before, out+complaints)
	seen := strings.NewReplacer("⟦", "<", "⟧", ">").Replace(requests[len(requests)-1].Text())
	require.Contains(h.t, seen, prompt)
	return session{ID: result.Session, Answer: result.Response, seen: seen}
}

func geminiShell(command string) mockapi.Reply {
	return mockapi.Use("run_shell_command", fmt.Sprintf(`{"command":%q}`, command))
}

func geminiWrite(file string) mockapi.Reply {
	return mockapi.Use("write_file", fmt.Sprintf(`{"file_path":%q,"content":"{}"}`, file))
}

func TestGeminiRecallsGuardsAndUsesTheTools(t *testing.T) {
	h := newGemini(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "gemini", "--no-model")
	h.Run("daybook", "save", "-c", "decision", "--files", "db/schema.sql", "Columns are never dropped")
	h.Write("db/schema.sql", "create table orders ();\n")
	h.api.Once(geminiAgent,
		geminiShell("echo label-worker: connection pool exhausted; exit 3"),
		mockapi.Use("read_file", `{"file_path":"db/schema.sql"}`),
		geminiWrite(".claude/memory/decisions/written.json"),
		mockapi.Use("run_shell_command", `{"command":"touch decisions/touched.json","dir_path":".claude/memory"}`),
		geminiShell("daybook save -c decision 'Use Redis'"),
		mockapi.Use("mcp_daybook_save", `{"category":"decision","text":"Use SQLite for the cache"}`))

	s := h.ask(rateQuestion)

	assert.Contains(t, s.recalled(), firmPreference, "the briefing")
	assert.Contains(t, s.recalled(), rateLimit, "recall at the prompt")
	requests := h.api.Requests(geminiAgent)
	for i, memory := range []string{workerRunbook, "Columns are never dropped"} {
		assert.Greater(t, strings.Count(requests[i+1].Text(), memory), strings.Count(requests[i].Text(), memory), "%s comes with its call", memory)
	}
	for _, name := range []string{"written.json", "touched.json"} {
		assert.Contains(t, s.seen, name+" is written by daybook from its journal")
		assert.NoFileExists(t, h.Path(".claude/memory/decisions/"+name))
	}
	audit := h.Run("daybook", "audit", "--actor", "agent:gemini")
	assert.Contains(t, audit, "use-redis")
	assert.Contains(t, audit, "use-sqlite-for-the-cache")
	assert.False(t, mockapi.Offers("mcp_daybook_configure")(requests[0]), "that tool needs permission")

	assert.Contains(t, h.ask("And then?", "--resume", "latest").seen, rateQuestion, "the briefing has not cost the session its first prompt")
	h.Run("daybook", "uninstall")
	assert.Equal(t, geminiSettings, h.Read(filepath.Join(h.Home, ".gemini/settings.json")))
}

func TestGeminiCapturesWithItsOwnDrafter(t *testing.T) {
	const said = "We decided to keep the cache in SQLite because it is simple. It is described in"
	h := newGemini(t)
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "gemini", "--no-model")
	h.Run("daybook", "config", "set", "--user", "capture.unattended", "true")
	h.Write("notes.txt", "We decided to count otters.\n")
	h.api.Once(geminiDrafter, mockapi.Say(`{"drafts":[{"action":"create","evidence":["`+said+` \\@notes.txt"],"cues":["speed up the lookups"],
		"record":{"category":"decision","title":"The cache database",
		"content":{"status":"accepted","context":"It had to be settled","decision":"The cache uses SQLite","rationale":["simple"]}}}]}`))

	s := h.ask(said + " @notes.txt")
	h.Run("daybook", "wait")

	assert.Contains(t, h.Run("daybook", "show", "the-cache-database"), "The cache uses SQLite")
	assert.Contains(t, s.recalled(), firmPreference)
	assert.Contains(t, s.seen, "count otters")
	drafting := h.api.Requests(geminiDrafter)[0]
	assert.Contains(t, drafting.Text(), "<conversation>\n<human>"+said+" \\@notes.txt</human>\n<assistant>Done.</assistant>\n</conversation>")
	assert.Equal(t, "dummy-key-for-the-mock-of-google", drafting.Header.Get("X-Goog-Api-Key"))
	assert.Empty(t, drafting.Tools)
	assert.Contains(t, string(drafting.Body), `"responseMimeType":"application/json"`)
	saved, _ := filepath.Glob(filepath.Join(h.Home, ".gemini/tmp/*/chats/*"))
	assert.Len(t, saved, 1, "the drafter's session is not kept")
}

func TestGeminiGoesOnWithoutDaybook(t *testing.T) {
	h := newGemini(t)
	h.AddSampleStore()
	h.Run("daybook", "install", "gemini", "--no-model")
	h.Run("daybook", "wait")
	unharmed := func(file string) {
		t.Helper()
		h.api.Once(geminiAgent, geminiWrite(file))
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

	settings := filepath.Join(h.Home, ".gemini/settings.json")
	h.Write(settings, strings.ReplaceAll(h.Read(settings), "/daybook-hook", "/moved/daybook-hook"))
	unharmed("moved.txt")
}

func TestGeminiSandboxGetsAnAnswerOrAReason(t *testing.T) {
	if out, err := exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-all", "true").CombinedOutput(); err != nil {
		t.Skipf("the client's sandbox needs bubblewrap and namespaces: %v %s", err, out)
	}
	h := newGemini(t)
	linkMissing(h.Sandbox, "bwrap")
	h.Env = append(h.Env, sandbox.HookSlack)
	h.AddSampleStore()
	h.Run("daybook", "install", "gemini", "--no-model")
	h.Write(".gemini/settings.json", `{"security": {"toolSandboxing": true}}`)
	h.api.Once(geminiAgent,
		geminiShell("time daybook search rate limit; time daybook save -c decision 'Use Redis'"),
		mockapi.Use("mcp_daybook_save", `{"category":"decision","text":"Use SQLite for the cache"}`))

	// The sandbox hides the temporary folder, which has the service's socket and the programs under test.
	s := h.ask("Try the shell.", "--include-directories", h.Bin+","+sandbox.Binaries(t))

	assert.Contains(t, s.recalled(), firmPreference, "hooks run outside of it")
	assert.Contains(t, s.seen, rateMemory, "a search reads the files")
	assert.Contains(t, s.seen, "is hidden from this process")
	assert.Contains(t, h.Run("daybook", "list"), "use-sqlite-for-the-cache")
}
