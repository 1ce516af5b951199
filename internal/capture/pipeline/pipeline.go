// Package pipeline takes a capture request through its steps: the drafts, their proposals, and the
// completion or failure. Every step is an event, so after a restart a request goes on from its last one.
//
// It does not decide when to work or how to draft. Package capture does both.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
	"daybook/projections/state"
)

// Name is the consumer that the steps' events name as their actor.
const Name = "capture"

// ruleError marks a failure of the steps themselves, as opposed to one of the drafter.
const ruleError events.Rule = "error"

// ErrLater is a drafter's way to say that a request has to wait, which is no failure.
var ErrLater = errors.New("the capture has to wait")

// retries is the pause after each failure. The first keeps to a session's one call in ten minutes.
var retries = []time.Duration{10 * time.Minute, time.Hour, 6 * time.Hour}

// A Ledger is where the steps read the state and append their events.
type Ledger interface {
	As(actor events.Actor) events.Command
	Read(func(*state.State))
	Write(ctx context.Context, decide func(*state.State) ([]events.Event, error)) ([]events.Event, error)
	Await(ctx context.Context, done func(*state.State) bool) error
}

// A Pipeline works on one request at a time, so that each drafter sees what the one before saved.
// Its methods must not be called concurrently.
type Pipeline struct {
	Ledger Ledger
	// Get returns the event at a sequence number.
	Get func(ctx context.Context, seq uint64) (events.Event, error)
	// Draft returns the checked drafts for a request. With an error, it still says what that cost.
	Draft func(ctx context.Context, request *events.Event) (events.Capture, error)
	// Completed is given a line for the user about what a capture saved.
	Completed func(text string)
	// Failed is told of a request's first failure.
	Failed func(cause string)
}

// A RequestError is a failure of one request that the journal did not record.
type RequestError struct {
	Request state.Request
	Err     error
}

func (e *RequestError) Error() string {
	return fmt.Sprintf("the capture requested in event %d: %v", e.Request.Ref.Seq, e.Err)
}

func (e *RequestError) Unwrap() error { return e.Err }

// Work takes on the requests that are due or, with force, all that are open. A request that fails is
// put aside until its retry, and blocks no other. Work stops at a failure that it cannot record, so
// that no further request is drafted for a journal that takes no writes.
func (p *Pipeline) Work(ctx context.Context, force bool) error {
	var open []state.Request
	p.Ledger.Read(func(s *state.State) { open = s.Requests() })
	for _, r := range open {
		if !force && !r.Due(p.command(r).Now) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		err := p.advance(ctx, r)
		if err != nil && !p.putAside(ctx, r, err) {
			return &RequestError{r, err}
		}
	}
	return ctx.Err()
}

// putAside records that a step of r failed, and reports whether it did. A shutdown and a damaged
// journal are not the request's fault: the next service goes on with it at once.
func (p *Pipeline) putAside(ctx context.Context, r state.Request, cause error) bool {
	if ctx.Err() != nil || errors.Is(cause, events.ErrDamaged) {
		return false
	}
	return p.fail(ctx, r, ruleError, events.Capture{}, cause) == nil
}

// advance takes a request as far as it can go now.
func (p *Pipeline) advance(ctx context.Context, r state.Request) error {
	if !p.refresh(&r) {
		return nil
	}
	request, err := p.Get(ctx, r.Ref.Seq)
	if err != nil {
		return err
	}
	if r.Drafted.Seq == 0 {
		details, err := p.Draft(ctx, &request)
		switch {
		case errors.Is(err, ErrLater):
			return nil
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return p.fail(ctx, r, "", details, err)
		}
		// The drafts may have been paid for, so they are recorded even during a shutdown.
		count := plain.Count(len(details.Drafts), "draft", "drafts")
		if err := p.record(context.WithoutCancel(ctx), r, events.CaptureDrafted, "", details, count); err != nil {
			return err
		}
		if !p.refresh(&r) {
			return nil
		}
	}
	drafted, err := p.Get(ctx, r.Drafted.Seq)
	if err != nil {
		return err
	}
	var details events.Capture // all that is left if the drafts were erased
	if drafted.Body.Capture != nil {
		details = *drafted.Body.Capture
	}
	if err := p.propose(ctx, r, request.Body.Origin, details.Drafts); err != nil {
		return err
	}
	return p.complete(ctx, r, request.Body.Capture, details)
}

// refresh reads r again, and reports whether it is still open. An undo may end it at any time.
func (p *Pipeline) refresh(r *state.Request) (open bool) {
	p.Ledger.Read(func(s *state.State) { *r, open = s.Request(r.Ref.ID) })
	return open
}

// propose offers the drafts that have not been offered yet.
func (p *Pipeline) propose(ctx context.Context, r state.Request, origin events.Origin, drafts []events.Draft) error {
	_, err := p.Ledger.Write(ctx, func(s *state.State) (proposals []events.Event, _ error) {
		if _, open := s.Request(r.Ref.ID); !open {
			return nil, nil
		}
		cmd := p.command(r)
		cmd.Cause, cmd.Origin = r.Drafted, origin
		for _, d := range drafts[min(len(r.Proposals), len(drafts)):] {
			proposals = append(proposals, cmd.Offer(d))
		}
		return proposals, nil
	})
	return err
}

// fail records a failure and, while retries are left, the time of the next.
func (p *Pipeline) fail(ctx context.Context, r state.Request, rule events.Rule, details events.Capture, cause error) error {
	why := plain.Clip(cause.Error(), 500)
	reason := why
	details.Final = details.Final || errors.Is(cause, model.ErrRefused)
	if at := nextTry(p.command(r).Now.Time(), r.Failures, cause); !at.IsZero() && !details.Final {
		details.Retry = events.At(at)
		reason += "; next retry at " + details.Retry.Time().Format(time.RFC3339)
	}
	if err := p.record(ctx, r, events.CaptureFailed, rule, details, reason); err != nil {
		return err
	}
	if r.Failures == 0 {
		p.Failed(why)
	}
	return nil
}

// nextTry returns when to try again after a failure that follows so many others. The zero time leaves that to a person.
func nextTry(now time.Time, failures int, cause error) time.Time {
	const margin = time.Minute // a limit's end is only known to the minute
	switch limit, limited := errors.AsType[*model.LimitError](cause); {
	case limited:
		return now.Add(max(limit.Reset.Sub(now)+margin, retries[0]))
	case failures >= len(retries), errors.Is(cause, model.ErrCut):
		return time.Time{}
	}
	return now.Add(retries[failures])
}

func (p *Pipeline) command(r state.Request) events.Command {
	return p.Ledger.As(events.Actor{Kind: events.ActorConsumer, Name: Name, Session: r.Session, Client: r.Client})
}

// record appends one step of a request.
func (p *Pipeline) record(ctx context.Context, r state.Request, t events.Type, rule events.Rule, details events.Capture, reason string) error {
	cmd := p.command(r)
	cmd.Cause, cmd.Rule, cmd.Reason = r.Ref, rule, reason
	e := cmd.Event(t)
	e.Body.Capture = &details
	_, err := p.Ledger.Write(ctx, func(*state.State) ([]events.Event, error) { return []events.Event{e}, nil })
	return err
}
