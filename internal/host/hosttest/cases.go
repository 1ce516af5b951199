package hosttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/testing/sandbox"
)

const (
	firmRule = "Never run terraform destroy"
	rule     = "Prefer make lint to calling the linter"
	decision = "Use PostgreSQL for the ledger because it needs transactions"
	question = "Why does the ledger use PostgreSQL and its transactions?"
	reason   = "it needs transactions"
)

func seed(s *sandbox.Sandbox) {
	s.Run("daybook", "config", "set", "--user", "capture.unattended", "true")
	s.Run("daybook", "save", "-c", "preference", firmRule)
	s.Run("daybook", "save", "-c", "preference", rule)
	s.Run("daybook", "save", "-c", "decision", decision)
}

var cases = []struct {
	name string
	run  func(*session)
}{
	{"a prompt gets a memory once", recallsOnce},
	{"the briefing comes again after compaction", briefsAgain},
	{"a firm rule stops a command once", stopsOnce},
	{"a rule about a command reaches the model", givesRules},
	{"the guards deny", guards},
	{"an agent's save is its own, and the user hears of it", attributes},
	{"the person's words are captured once, and no others", captures},
	{"bad input and a disabled hook do no harm", staysQuiet},
	{"a reply is within the host's limit", fitsTheLimit},
}

func recallsOnce(s *session) {
	prompt := host.Event{Kind: host.Prompt, Prompt: question}
	assert.Contains(s.t, s.send(prompt).Context, reason)
	assert.NotContains(s.t, s.send(prompt).Context, reason)
}

func briefsAgain(s *session) {
	assert.Contains(s.t, s.send(host.Event{Kind: host.SessionStart}).Context, firmRule)
	prompt := host.Event{Kind: host.Prompt, Prompt: "Go on with the next step"}
	assert.NotContains(s.t, s.send(prompt).Context, firmRule)

	s.send(host.Event{Kind: host.Compaction})
	var heard string
	if !s.profile.SilentCompaction {
		heard = s.send(host.Event{Kind: host.SessionStart, Start: host.Compacted}).Context
	}
	s.Run("daybook", "stop") // what is owed outlives the service
	heard += s.send(prompt).Context
	assert.Contains(s.t, heard, firmRule)
	assert.NotContains(s.t, s.send(prompt).Context, firmRule)
}

func shell(kind host.Kind, command string) host.Event {
	return host.Event{Kind: kind, Tool: host.Tool{Kind: host.Shell, Command: command}}
}

func stopsOnce(s *session) {
	command := shell(host.BeforeTool, "terraform destroy")
	stopped := s.send(command)
	assert.Equal(s.t, host.Deny, stopped.Decision)
	assert.Contains(s.t, stopped.Reason, firmRule)
	assert.Empty(s.t, s.send(command).Decision)
}

func givesRules(s *session) {
	before, after := s.send(shell(host.BeforeTool, "make lint")), s.send(shell(host.AfterTool, "make lint"))
	assert.Empty(s.t, before.Decision)
	assert.NotEqual(s.t, strings.Contains(before.Context, rule), strings.Contains(after.Context, rule), "it comes before the command or after it")
}

func guards(s *session) {
	write := func(file string) host.Event {
		return host.Event{Kind: host.BeforeTool, Tool: host.Tool{Kind: host.WriteFile, File: s.Path(file)}}
	}
	denied := s.send(write(".claude/memory/index.md"))
	assert.Equal(s.t, host.Deny, denied.Decision)
	assert.Contains(s.t, denied.Reason, s.profile.ToolPrefix+"update")
	assert.Empty(s.t, s.send(write("main.go")))
	assert.Equal(s.t, host.Deny, s.send(shell(host.BeforeTool, "rm -r .git/daybook")).Decision)
	assert.Equal(s.t, host.Deny, s.send(shell(host.BeforeTool, "env -u "+s.marks().Flags[0]+" daybook erase x")).Decision)

	configure := host.Tool{Kind: host.MemoryTool, Name: "configure"}
	for _, kind := range []host.Kind{host.BeforeTool, host.Permission} {
		assert.Empty(s.t, s.send(host.Event{Kind: kind, Tool: configure}).Decision)
	}
	if save := (host.Event{Kind: host.Permission, Tool: host.Tool{Kind: host.MemoryTool, Name: "save"}}); s.has(save) {
		assert.Equal(s.t, host.Allow, s.send(save).Decision)
	}
}

func (s *session) marks() host.Marks {
	all := dialects.Marks()
	return all[slices.IndexFunc(all, func(m host.Marks) bool { return m.Host == s.profile.ID })]
}

// auditLine is the part of a line of "daybook audit --json" that the suite reads.
type auditLine struct {
	Actor  events.Actor
	Author events.Actor
}

func (s *session) audit(eventType events.Type) (lines []auditLine) {
	for text := range strings.Lines(s.Run("daybook", "--json", "audit", "--type", string(eventType), "--session", s.id)) {
		var line auditLine
		require.NoError(s.t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func attributes(s *session) {
	agent := s.with(s.marks().Flags[0]+"="+s.id, s.marks().Sessions[0]+"="+s.id)
	agent.Run("daybook", "save", "-c", "decision", "Queue the invoices in NATS because it is already there")
	saved := s.audit(events.MemoryProposed)
	require.Len(s.t, saved, 1)
	assert.Equal(s.t, "agent:"+s.profile.Program, saved[0].Actor.String())
	assert.Contains(s.t, agent.Try("", "daybook", "erase", "queue-the-invoices", "--yes").Stderr, "only a person")
	assert.Contains(s.t, s.send(host.Event{Kind: host.Prompt, Prompt: "Thank you"}).Message, s.profile.Agent+" saved")
}

func captures(s *session) {
	const (
		said     = "We decided to use Valkey for the cache because its licence is open."
		injected = "We decided to use Memcached for the thumbnails because it is simple."
		answer   = "Understood."
	)
	path := s.Transcript(s.t, s.Home, s.Project, s.id, said, injected, answer)
	for _, args := range [][]string{{"capture", "--dry-run", path}, {"capture", "--dry-run", "--history"}} {
		found := sandbox.JSON[api.Captured](s.Sandbox, args...).Captures
		require.Len(s.t, found, 1, args)
		assert.Equal(s.t, []string{s.profile.Program, s.id}, []string{found[0].Host, found[0].Session})
	}

	s.send(host.Event{Kind: host.TurnEnd, Transcript: path, LastMessage: answer})
	for range 3 { // a host may repeat it
		s.send(host.Event{Kind: host.SessionEnd, Transcript: path})
	}
	s.Run("daybook", "wait")
	assert.Len(s.t, s.audit(events.CaptureRequested), 1)
	created := s.audit(events.MemoryCreated)
	require.Len(s.t, created, 1)
	assert.Equal(s.t, s.profile.ID, created[0].Author.Client)
	assert.Contains(s.t, s.Run("daybook", "audit", "--session", s.id), "in "+s.profile.Name)
	stored := s.Run("daybook", "export")
	assert.Contains(s.t, stored, "Valkey")
	assert.NotContains(s.t, stored, "Memcached")
}

func staysQuiet(s *session) {
	for _, input := range []string{"", "{", "[]", "{}", `{"hook_event_name":7}`, `{"hook_event_name":"OfALaterRelease"}`} {
		result := s.Try(input, "daybook-hook", "--host", s.profile.Program)
		assert.Equal(s.t, sandbox.Result{Stderr: result.Stderr}, result, input)
	}
	assert.Empty(s.t, s.with("DAYBOOK_DISABLE=1").send(host.Event{Kind: host.Prompt, Prompt: question}))
}

func fitsTheLimit(s *session) {
	for i := range 8 {
		var text strings.Builder
		for c := range 700 { // of three bytes each, and another run for each rule
			text.WriteRune(rune(0x4E00 + 700*i + c))
		}
		s.Run("daybook", "save", "-c", "preference", fmt.Sprintf("Rule %d: %s", i, &text))
	}
	s.Run("daybook", "config", "set", "--user", "retrieval.briefing.max_chars", "9000")
	briefing := s.send(host.Event{Kind: host.SessionStart}).Context
	size := utf8.RuneCountInString(briefing)
	if s.profile.CountsBytes {
		size = len(briefing)
	}
	assert.Greater(s.t, size, 3000)
	assert.LessOrEqual(s.t, size, s.profile.MaxContext)
}
