//go:build e2e

package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/testing/mockapi"
	"daybook/internal/testing/sandbox"
)

// A host is a sandbox that has Claude Code on its PATH, with a scripted model behind it.
type host struct {
	*sandbox.Sandbox
	api *mockapi.Server
	t   *testing.T
}

// newHost returns a host whose model answers "Done." unless the test scripts something else.
func newHost(t *testing.T) *host {
	t.Helper()
	// The model starts first so that it stops last, after every process that might call it.
	api := mockapi.New(t)
	return addClaude(t, sandbox.New(t), api)
}

// addClaude sets the client up in a sandbox.
func addClaude(t *testing.T, s *sandbox.Sandbox, api *mockapi.Server) *host {
	t.Helper()
	api.Always(mockapi.Any, mockapi.Say("Done."))
	h := &host{Sandbox: s, api: api, t: t}
	linkClient(t, h.Sandbox, "claude")
	h.Env = append(h.Env,
		"ANTHROPIC_BASE_URL="+api.URL,
		"ANTHROPIC_API_KEY=dummy-key-for-the-mock",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_TELEMETRY=1",
		sandbox.HookSlack,
	)
	return h
}

// claude runs the client, which must succeed in time, and returns its standard output.
func (h *host) claude(stdin string, args ...string) string {
	h.t.Helper()
	stdout, _ := runClient(h.t, h.Command("claude", args...), stdin)
	return stdout
}

// A session is a finished headless run of the client.
type session struct {
	ID     string          `json:"session_id"`
	Answer string          `json:"result"`
	Output json.RawMessage `json:"structured_output"`

	// seen is all the text that the model was sent in this session.
	seen string
}

// ask runs a session of one prompt, with further flags for the client.
func (h *host) ask(prompt string, flags ...string) session {
	h.t.Helper()
	out := h.claude(prompt, append([]string{"-p", "--output-format", "json"}, flags...)...)
	var s session
	require.NoError(h.t, json.Unmarshal([]byte(out), &s), out)
	for _, request := range h.api.Requests(func(r mockapi.Request) bool {
		return r.Header.Get("X-Claude-Code-Session-Id") == s.ID
	}) {
		s.seen += request.Text()
	}
	// Without this, a test that the model was spared something could pass on an empty record.
	require.Contains(h.t, s.seen, prompt, "the prompt never reached the model")
	return s
}

// recalled returns the memory context that the model was sent, or "" if there was none.
func (s session) recalled() string {
	return strings.Join(regexp.MustCompile(`(?s)<memory-context.*?</memory-context>`).FindAllString(s.seen, -1), "\n")
}

// A listing is an entry of "claude plugin list".
type listing struct {
	ID      string
	Version string
	Enabled bool
	Errors  []string
	Folder  string `json:"readFromFolder"`
}

// plugins lists the installed plugins, without those that are built into the client.
func (h *host) plugins() []listing {
	h.t.Helper()
	var plugins []listing
	out := h.claude("", "plugin", "list", "--json")
	require.NoError(h.t, json.Unmarshal([]byte(out), &plugins), out)
	return slices.DeleteFunc(plugins, func(p listing) bool { return strings.HasSuffix(p.ID, "@builtin") })
}
