// Package consumers holds the JetStream consumers that read the state and append further events:
// dedup answers every proposal, and enforce applies the limits on number and age.
//
// Each decides from the current state, not from the event that woke it, so an event that is delivered
// again changes nothing. Every event that one appends names the consumer, its rule and the cause.
package consumers

import (
	"context"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// A Ledger is the one place where events are decided and appended.
//
// Deprecated: It names internal types. Run the daybook service, which has these consumers.
type Ledger interface {
	// Write commits the events that decide returns, with no other write in between.
	// decide may be called more than once, and must change nothing.
	Write(ctx context.Context, decide func(*state.State) ([]events.Event, error)) ([]events.Event, error)
	// As returns a command by actor, at the present time.
	As(actor events.Actor) events.Command
	// Config returns the settings in force.
	Config() *config.Config
	// Tell queues a message for the user.
	Tell(text string)
}

// ruleError marks the event that parks a cause which keeps failing.
const ruleError events.Rule = "error"

func command(l Ledger, consumer string) events.Command {
	return l.As(events.Actor{Kind: events.ActorConsumer, Name: consumer})
}

// park appends an event of type t that records why the consumer gave up on e.
func park(ctx context.Context, l Ledger, consumer string, t events.Type, e events.Event, cause error) error {
	c := command(l, consumer)
	c.Cause, c.Rule, c.Reason = e.Ref(), ruleError, plain.Clip(cause.Error(), 1000)
	_, err := l.Write(ctx, func(*state.State) ([]events.Event, error) { return []events.Event{c.Event(t)}, nil })
	return err
}
