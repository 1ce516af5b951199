package consumers

import (
	"context"
	"errors"
	"sync"

	"daybook/events"
	"daybook/internal/capture/pipeline"
	"daybook/projections/state"
)

// ErrLater is a Drafter's way to say that a request has to wait, which is no failure.
var ErrLater = pipeline.ErrLater

// A Drafter turns a request into checked drafts. With an error, it still says what that cost.
type Drafter interface {
	Draft(ctx context.Context, request *events.Event) (events.Capture, error)
}

// A CaptureLedger is a Ledger that can be read and waited for.
type CaptureLedger interface {
	Ledger
	Read(func(*state.State))
	Await(ctx context.Context, done func(*state.State) bool) error
}

// Capture takes each request through its drafts and their proposals to its end. It works on one at a
// time, so that each drafter sees what the one before saved. Every step is an event, and after a
// restart it goes on from the last.
//
// Deprecated: The service runs capture by itself. This type takes the same steps, but has no timers,
// and does not keep drafts that the journal refused.
type Capture struct {
	Ledger  CaptureLedger
	Drafter Drafter
	// Get returns the event at a sequence number.
	Get func(ctx context.Context, seq uint64) (events.Event, error)
	// Failed is told of a request's first failure.
	Failed func(cause string)

	mu sync.Mutex
}

// Name returns "capture".
func (*Capture) Name() string { return pipeline.Name }

// Types returns the type of requests.
func (*Capture) Types() []events.Type { return []events.Type{events.CaptureRequested} }

// Handle works on all requests that are due, which includes the batch.
func (c *Capture) Handle(ctx context.Context, _ []events.Event) error { return c.Work(ctx, false) }

// Park records a failure that only a person's retry follows. If cause came from Handle, it is recorded
// for the request that failed, which need not be e.
func (c *Capture) Park(ctx context.Context, e events.Event, cause error) error {
	if failed, ok := errors.AsType[*pipeline.RequestError](cause); ok {
		request, err := c.Get(ctx, failed.Request.Ref.Seq)
		if err != nil {
			return err
		}
		e = request
	}
	c.Failed(cause.Error())
	return park(ctx, c.Ledger, c.Name(), events.CaptureFailed, e, cause)
}

// Work takes on the requests that are due or, with force, all that are open.
func (c *Capture) Work(ctx context.Context, force bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	steps := pipeline.Pipeline{Ledger: c.Ledger, Get: c.Get, Draft: c.Drafter.Draft, Completed: c.Ledger.Tell, Failed: c.Failed}
	return steps.Work(ctx, force)
}
