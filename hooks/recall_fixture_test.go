package hooks_test

import (
	"crypto/rand"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/project"
	"daybook/internal/testing/sandbox"
)

// Some memories of the sample store, and a prompt that the first one answers.
const (
	printers       = "label-printers-accept-only-203-dpi-zpl"
	printerPrompt  = "what dpi do the printers accept?"
	rateLimit      = "northfreight-api-allows-120-requests-per-minute"
	residency      = "donnees-clients-hebergees-en-europe-regle-de-sao-tome-zurich"
	wrapErrors     = "wrap-go-errors-with-the-failing-operation"
	commitSubjects = "imperative-commit-subjects"
	poolRunbook    = "fix-connection-pool-exhaustion-in-the-label-worker"
)

// A chat is one context of the model, which the real hook and service speak to.
type chat struct {
	*sandbox.Sandbox
	t              *testing.T
	session, agent string
	cwd            string
}

func newChat(t *testing.T) chat {
	t.Helper()
	t.Parallel()
	return chat{Sandbox: sandbox.New(t), t: t}.another()
}

func sampleChat(t *testing.T) chat {
	t.Helper()
	c := newChat(t)
	c.AddSampleStore()
	return c
}

// another returns a new session in the same project.
func (c chat) another() chat {
	c.session, c.agent = rand.Text(), ""
	return c
}

// given is the context that the model receives at one event.
type given string

// shownPath finds the path of a memory that came in full or as one line.
var shownPath = regexp.MustCompile(`(?m)<memory [^>]*path="([^"]*)"|^- .*\) (\S+\.json)$`)

func (g given) text() string { return html.UnescapeString(string(g)) }

func (g given) paths() (paths []string) {
	for _, match := range shownPath.FindAllStringSubmatch(string(g), -1) {
		paths = append(paths, html.UnescapeString(match[1]+match[2]))
	}
	return paths
}

func (g given) ids() (ids []string) {
	for _, path := range g.paths() {
		ids = append(ids, strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	return ids
}

func (c chat) send(in hookapi.Input) given {
	c.t.Helper()
	in.Session, in.AgentID, in.Cwd = c.session, c.agent, c.cwd
	out := c.Hook(in)
	if out.Specific == nil {
		return ""
	}
	require.Equal(c.t, in.Event, out.Specific.Event)
	return given(out.Specific.AdditionalContext)
}

func (c chat) ask(prompt string) given {
	c.t.Helper()
	return c.send(hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: prompt})
}

func (c chat) start(source string) given {
	c.t.Helper()
	return c.send(hookapi.Input{Event: hookapi.SessionStart, Source: source})
}

func (c chat) read(file string) given {
	c.t.Helper()
	return c.send(hookapi.Input{Event: hookapi.PostToolUse, Tool: "Read", ToolInput: hookapi.ToolInput{File: c.Path(file)}})
}

func (c chat) fail(message string) given {
	c.t.Helper()
	return c.send(hookapi.Input{Event: hookapi.PostToolUseFailure, Tool: "Bash", Error: message})
}

func (c chat) subagent() (chat, given) {
	c.t.Helper()
	c.agent = rand.Text()
	return c, c.send(hookapi.Input{Event: hookapi.SubagentStart, AgentType: "Explore"})
}

// pipe runs daybook with a record on its standard input.
func (c chat) pipe(record string, args ...string) {
	c.t.Helper()
	r := c.Try(record, "daybook", args...)
	require.Zero(c.t, r.Code, r.Stderr)
}

// decide saves a decision whose related files are given as a JSON list's elements.
func (c chat) decide(id, title, status, files string) {
	c.t.Helper()
	c.pipe(fmt.Sprintf(`{"category": "decision", "id": %q, "title": %q, "tags": ["t"], "related_files": [%s],
		"content": {"status": %q, "decision": "As agreed under %[1]s.", "context": "None.", "rationale": ["None."]}}`,
		id, title, files, status), "save")
}

func (c chat) set(key, value string, flags ...string) {
	c.t.Helper()
	c.Run("daybook", append([]string{"config", "set", key, value}, flags...)...)
}

func (c chat) commit() {
	c.t.Helper()
	c.Run("git", "add", "-A")
	c.Run("git", "commit", "-q", "--allow-empty", "-m", "work")
}

// client reaches the service that is running, without a hook in between.
func (c chat) client() client.Client {
	return client.Client{Project: project.Project{JournalDir: c.Path(".git/daybook")}}
}
