// Package host is what daybook knows of any coding agent that it serves, in terms that name none: the
// events of a session, the replies to them, and what an adapter has to provide.
//
// An adapter translates for one host. Package contract says what it provides to the service, and the packages
// dialects and adapters list them. daybook-hook links this package, so it stays light.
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
	// It stops at the payload's end, so r may stay open. event is the name that the hook's command line gives, for
	// payloads that have none. An Event without a Kind is ignored.
	Decode(r io.Reader, event string) (e Event, payload []byte, err error)
	// Environment adds to e what the host says in a hook's environment variables.
	Environment(e *Event)
	// Fingerprint returns a number that the logins of one account share, and whether that is any but the
	// host's stored login. The number is stored, so it must give no secret away.
	Fingerprint(Login) (fingerprint uint32, gateway bool)
	// Encode writes the reply to a payload. It writes nothing for an empty reply.
	Encode(w io.Writer, payload []byte, e *Event, r Reply) error
}

// A Borrower is the Dialect of a host that also runs the hooks that were installed for the first host, which name none.
type Borrower interface {
	// Sent reports whether this host called such a hook with the payload. It has to be quick.
	Sent(payload []byte) bool
}

// A LaunchFinder is the Dialect of a host that has no Profile.LaunchVariable, and may start an MCP server outside the project.
type LaunchFinder interface {
	// LaunchDir returns the directory in which a session started, or "" if this process's own will do.
	LaunchDir(session string) string
}

// A Profile holds the fixed facts about a host.
type Profile struct {
	// ID names the host in events, triggers, requests and actors. The first host's is empty, since what was
	// stored while there was only one names none.
	ID      string
	Program string // its client on the PATH, and its name on daybook's command lines
	Name    string // for people
	Agent   string // what notices call the host's agent

	MaxContext     int  // the most of one reply that the model gets whole
	MaxToolContext int  // the same around a tool, if it is less
	CountsBytes    bool // those limits are in bytes, and not in characters
	// SilentCompaction says that no SessionStart follows a compaction, which loses the briefing. The next
	// prompt then brings it, as it does after a SessionStart that takes no context.
	SilentCompaction bool

	// LaunchVariable is the environment variable that holds the directory in which a session started, if any does.
	LaunchVariable string
	// SandboxAdvice is a sentence on how to let the daybook command out of the host's sandbox, if that can be done.
	SandboxAdvice string

	ToolPrefix string // what the host puts before the names of daybook's MCP tools
	MCPClient  string // the name that it gives an MCP server
	CallKey    string // the member of an MCP request's _meta that holds the id of the call, as hooks get it
	SessionKey string // the member that holds the id of the session
}

// ContextLimit returns the most context that the model gets whole at a kind of event.
func (p Profile) ContextLimit(kind Kind) int {
	if p.MaxToolContext > 0 && (kind == BeforeTool || kind == AfterTool || kind == ToolFailure) {
		return p.MaxToolContext
	}
	return p.MaxContext
}

// SubagentWork is what a host's files say of one subagent's run.
type SubagentWork struct {
	Task   string   // as the call that launched it describes it
	Tools  []string // in the order of their first use
	Answer string   // the last thing that it said
	Failed bool     // that last thing was an error of the model's API
}
