package consumers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// ErrLater is a Drafter's way to say that a request has to wait, which is no failure.
var ErrLater = errors.New("the capture has to wait")

// retries is the pause after each failure. The first keeps to a session's one call in ten minutes.
var retries = []time.Duration{10 * time.Minute, time.Hour, 6 * time.Hour}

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
func (*Capture) Name() string { return "capture" }

// Types returns the type of requests.
func (*Capture) Types() []events.Type { return []events.Type{events.CaptureRequested} }

// Handle works on all requests that are due, which includes the batch.
func (c *Capture) Handle(ctx context.Context, _ []events.Event) error { return c.Work(ctx, false) }

// Park records a failure that only a person's retry follows.
func (c *Capture) Park(ctx context.Context, e events.Event, cause error) error {
	c.Failed(cause.Error())
	return park(ctx, c.Ledger, c.Name(), events.CaptureFailed, e, cause)
}

// Work takes on the requests that are due or, with force, all that are open.
func (c *Capture) Work(ctx context.Context, force bool) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var open []state.Request
	c.Ledger.Read(func(s *state.State) { open = s.Requests() })
	for _, r := range open {
		if ctx.Err() == nil && (force || r.Due(command(c.Ledger, c.Name()).Now)) {
			err = errors.Join(err, c.capture(ctx, r))
		}
	}
	return errors.Join(err, ctx.Err())
}

func (c *Capture) capture(ctx context.Context, r state.Request) error {
	request, err := c.Get(ctx, r.Ref.Seq)
	if err != nil {
		return err
	}
	if r.Drafted.Seq == 0 {
		details, err := c.Drafter.Draft(ctx, &request)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrLater):
			return nil
		case err != nil:
			return c.fail(ctx, r, details, err)
		}
		if err := c.step(ctx, r, events.CaptureDrafted, details, plain.Count(len(details.Drafts), "draft", "drafts")); err != nil {
			return err
		}
		c.Ledger.Read(func(s *state.State) { r, _ = s.Request(r.Ref.ID) })
	}
	drafted, err := c.Get(ctx, r.Drafted.Seq)
	if err != nil {
		return err
	}
	var details events.Capture // all that is left if the drafts were erased
	if drafted.Body.Capture != nil {
		details = *drafted.Body.Capture
	}
	_, err = c.Ledger.Write(ctx, func(*state.State) (proposals []events.Event, _ error) {
		cmd := c.command(r)
		cmd.Cause, cmd.Origin = r.Drafted, request.Body.Origin
		for _, d := range details.Drafts[min(len(r.Proposals), len(details.Drafts)):] {
			proposals = append(proposals, cmd.Offer(d))
		}
		return proposals, nil
	})
	if err != nil {
		return err
	}
	return c.complete(ctx, r, request.Body.Capture, details)
}

// complete waits for dedup's answers, and tells the user before it commits: a message that is posted
// twice is shown once.
func (c *Capture) complete(ctx context.Context, r state.Request, request *events.Capture, details events.Capture) error {
	var answers []uint64
	err := c.Ledger.Await(ctx, func(s *state.State) bool {
		now, _ := s.Request(r.Ref.ID)
		answers = nil
		for _, id := range now.Proposals {
			if seq, ok := s.Outcome(id); ok {
				answers = append(answers, seq)
			} else if s.Pending(id) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	outcomes, news := map[string]int{}, []string{}
	maps.Copy(outcomes, details.Outcomes)
	for _, seq := range answers {
		e, err := c.Get(ctx, seq)
		if err != nil {
			return err
		}
		verb := strings.TrimPrefix(string(e.Type), "memory.")
		outcomes[verb]++
		if m := e.Body.Record; m != nil && (e.Type == events.MemoryCreated || m.Category != events.CategorySessionSummary) {
			news = append(news, strings.Replace(verb, "created", "saved", 1)+" "+m.Name())
		} else if e.Body.Rule == ruleSessionCap {
			outcomes[string(ruleSessionCap)]++
		}
	}
	if n := outcomes["held"]; n > 0 {
		news = append(news, "held "+plain.Count(n, "draft", "drafts")+` for "daybook review"`)
	}
	if n := outcomes[string(ruleSessionCap)]; n > 0 {
		news = append(news, fmt.Sprintf("dropped %d past the limit of %d a session", n, maxNew))
	}
	if details.Omitted > 0 {
		news = append(news, "left out "+plain.Count(details.Omitted, "turn", "turns")+" of a conversation too long for one call")
	}
	if request != nil && request.Stretch.Skipped > 0 {
		news = append(news, "could not read "+plain.Count(request.Stretch.Skipped, "line", "lines")+" of the transcript")
	}
	if len(news) > 0 {
		c.Ledger.Tell("Capture " + strings.Join(news, ", ") + ".")
	}
	details.Drafts, details.Outcomes = nil, outcomes
	return c.step(ctx, r, events.CaptureCompleted, details, details.String())
}

func (c *Capture) fail(ctx context.Context, r state.Request, details events.Capture, cause error) error {
	reason := plain.Clip(cause.Error(), 500)
	if r.Failures == 0 {
		c.Failed(reason)
	}
	if r.Failures < len(retries) && !details.Final {
		details.Retry = events.At(c.command(r).Now.Time().Add(retries[r.Failures]))
		reason += "; next retry at " + details.Retry.Time().Format(time.RFC3339)
	}
	return c.step(ctx, r, events.CaptureFailed, details, reason)
}

func (c *Capture) command(r state.Request) events.Command {
	return c.Ledger.As(events.Actor{Kind: events.ActorConsumer, Name: c.Name(), Session: r.Session})
}

func (c *Capture) step(ctx context.Context, r state.Request, t events.Type, details events.Capture, reason string) error {
	cmd := c.command(r)
	cmd.Cause, cmd.Reason = r.Ref, reason
	e := cmd.Event(t)
	e.Body.Capture = &details
	_, err := c.Ledger.Write(ctx, func(*state.State) ([]events.Event, error) { return []events.Event{e}, nil })
	return err
}
