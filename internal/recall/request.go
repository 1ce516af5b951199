package recall

import (
	"context"
	"time"

	"daybook/internal/recall/injected"
	"daybook/internal/transcript"
)

// A Moment is a point in a session at which the model may be given memories.
type Moment int

// The moments.
const (
	AtPrompt   Moment = iota + 1 // the person has sent a prompt
	AtStart                      // a session starts, or starts over after compaction
	AtSubagent                   // a subagent starts
	AtFile                       // the agent has read or written a file
	AtFailure                    // a tool has failed
	AtCommand                    // the agent is about to run a shell command
)

// A PromptKind says whether a prompt is the person's own words.
type PromptKind int

// Only a typed prompt gets memories.
const (
	Typed        PromptKind = iota
	SlashCommand            // the host expands it into a prompt of its own
	Notification            // the host reports on a background task
)

// A Context is one conversation of the model: a session, or a subagent within it.
type Context = injected.Context

// A Request asks for the memories that suit one moment of a session.
type Request struct {
	Moment Moment
	Hook   string // the name of the event, for the activity log
	Context

	Cwd    string // where the session is now
	Launch string // where it started

	Text     string // the prompt, or the error of the tool
	Kind     PromptKind
	Files    []string   // absolute, or relative to Cwd
	Commands [][]string // that the shell is about to run, each a program and its arguments
	Ran      bool       // the commands have run already, and cannot be stopped
	Resumed  bool       // the session that starts has run before

	// Messages returns up to n of the latest things that the person and the assistant said, oldest first.
	Messages func(ctx context.Context, n int) ([]transcript.Entry, error)

	// Environment has the session's variables, of which the judge takes those that name a proxy or an authority.
	Environment []string

	// Loaded returns what the host has given the model by itself. It may be nil.
	Loaded func() Loaded

	Limit    Limit
	OnlyStop bool      // nothing reaches the model but the reason for stopping a command
	Deadline time.Time // after which no answer reaches the model; zero for none
	Extended bool      // the deadline includes the extension that an earlier Answer asked for
}

// A Limit is the most context that a host passes on whole. The zero Limit is none.
type Limit struct {
	Size  int
	Bytes bool // Size counts bytes, and not characters
}

func (r *Request) late() bool { return !r.Deadline.IsZero() && time.Now().After(r.Deadline) }

// patience is how long one slow step may take: half of the time that is left.
func (r *Request) patience() time.Duration {
	if r.Deadline.IsZero() {
		return time.Minute
	}
	return time.Until(r.Deadline) / 2
}

// An Answer is what recall has for a request. The zero Answer has nothing.
type Answer struct {
	ForModel string
	ForUser  string // one line that names what came in full
	// Stop asks for the command not to be run, with ForModel as the reason.
	Stop bool
	// Extension, if set, asks for the same request again, with a deadline that is this much later.
	Extension time.Duration
}
