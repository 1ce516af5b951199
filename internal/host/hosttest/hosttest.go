// Package hosttest is the one suite that every adapter passes. It runs the real binaries, and speaks to the hook in
// the host's own words, which the adapter's test supplies.
package hosttest

import (
	"cmp"
	"crypto/rand"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/contract"
	"daybook/internal/testing/sandbox"
)

// Fixtures play the host.
type Fixtures struct {
	// Payload spells an event as the host would, and gives the value of --event. It is nil for a moment that the host lacks.
	Payload func(e host.Event) (payload []byte, event string)
	// Heard reads the hook's output as the host would.
	Heard func(t *testing.T, output []byte) host.Reply
	// Transcript writes a session where the host keeps them under home. In it the person said one thing, a hook
	// injected another, and the model answered.
	Transcript func(t *testing.T, home, cwd, session, said, injected, answer string) (path string)
}

// Run runs the suite. Its cases share one project, and each has a session of its own.
func Run(t *testing.T, adapter contract.Adapter, f Fixtures) {
	t.Helper()
	box := sandbox.New(t)
	box.Env = append(box.Env, sandbox.HookSlack)
	seed(box)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.run(&session{Fixtures: f, Sandbox: box, t: t, profile: adapter.Profile(), id: "s-" + rand.Text()})
		})
	}
}

// A session is one conversation in the host.
type session struct {
	Fixtures
	*sandbox.Sandbox
	t       *testing.T
	profile host.Profile
	id      string
}

// has reports whether the host has the moment of e.
func (s *session) has(e host.Event) bool {
	payload, _ := s.Payload(e)
	return payload != nil
}

// send gives the hook an event, and returns what the host hears. For a moment that it lacks, that is nothing.
func (s *session) send(e host.Event) host.Reply {
	s.t.Helper()
	e.Session, e.Cwd = s.id, cmp.Or(e.Cwd, s.Project)
	payload, event := s.Payload(e)
	if payload == nil {
		return host.Reply{}
	}
	result := s.Try(string(payload), "daybook-hook", "--host", s.profile.Program, "--event", event)
	require.Zero(s.t, result.Code)
	assert.Empty(s.t, result.Stderr)
	if result.Stdout == "" {
		return host.Reply{}
	}
	return s.Heard(s.t, []byte(result.Stdout))
}

// with returns the session with more variables in the environment of its commands.
func (s *session) with(variables ...string) *session {
	changed, box := *s, *s.Sandbox
	box.Env = slices.Concat(box.Env, variables)
	changed.Sandbox = &box
	return &changed
}
