// Package host is what daybook knows of any coding agent that it serves, in terms that name none: the
// events of a session, the replies to them, and what an adapter has to provide.
//
// An adapter, such as package claude, translates for one host, and the binaries choose it. This package
// does no I/O, and daybook-hook links it.
package host

import (
	"context"
	"io"

	"daybook/internal/api/rpc"
)

// Relay is the operation with which daybook-hook asks the service to answer an event.
const Relay rpc.Op[Event, Reply] = "relay"

// A Handler answers an event.
type Handler func(context.Context, *Event) (Reply, error)

// A Dialect is the language in which a host talks to its hooks.
type Dialect interface {
	Profile() Profile
	// Decode reads one payload, and returns the event that it describes along with the payload itself.
	// It stops at the payload's end, so r may stay open.
	Decode(r io.Reader) (e Event, payload []byte, err error)
	// Environment adds to e what the host says in a hook's environment variables.
	Environment(e *Event)
	// Fingerprint returns a number that the logins of one account share, and whether that is any but the
	// host's stored login. The number is stored, so it must give no secret away.
	Fingerprint(Login) (fingerprint uint32, gateway bool)
	// Encode writes the reply to a payload. It writes nothing for an empty reply.
	Encode(w io.Writer, payload []byte, e *Event, r Reply) error
}

// A Profile holds the fixed facts about a host.
type Profile struct {
	Name       string // of the host, for people
	Agent      string // what notices call the host's agent
	MaxContext int    // the most characters of one reply that the model gets whole
	ToolPrefix string // what the host puts before the names of daybook's MCP tools

	// LaunchVariable is the environment variable that holds the directory in which a session started.
	LaunchVariable string
	// IdentityVariables are the environment variables that tell a daybook command which agent runs it.
	IdentityVariables []string
}

// An Identity is the agent that started a process. The zero Identity stands for a person.
type Identity struct{ Name, Session string }

// SubagentWork is what a host's files say of one subagent's run.
type SubagentWork struct {
	Task   string   // as the call that launched it describes it
	Tools  []string // in the order of their first use
	Answer string   // the last thing that it said
	Failed bool     // that last thing was an error of the model's API
}
