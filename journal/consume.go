package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/internal/lib/feed"
	"daybook/internal/lib/panics"
)

const (
	consumeBatch = 500
	attempts     = 3 // before an event is parked
	retryPause   = 50 * time.Millisecond
)

// A Handler acts on events. It may be given an event again, so it must be idempotent.
type Handler interface {
	// Name identifies the consumer in JetStream, in status and as an actor.
	Name() string
	// Types lists the events that it wants. It never gets one that was pulled.
	Types() []events.Type
	// Handle acts on a batch, in journal order. A panic counts as a failure.
	Handle(ctx context.Context, batch []events.Event) error
	// Park records that an event keeps failing. The consumer then moves on.
	Park(ctx context.Context, e events.Event, cause error) error
}

// A Consumer feeds a Handler from a JetStream consumer.
type Consumer struct {
	journal  *Journal
	handler  Handler
	types    []events.Type
	messages feed.Feed

	// Guarded by journal.mu.
	handled uint64 // the Seq of the last event done
	lag     int
	err     error
}

// Consume prepares to give h its events, starting at sequence number from. The caller must call Run.
func (j *Journal) Consume(ctx context.Context, h Handler, from uint64) (*Consumer, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	c := &Consumer{journal: j, handler: h, types: h.Types()}
	if j.readOnly != nil {
		return c, nil
	}
	config := jetstream.ConsumerConfig{
		Name: h.Name(), OptStartSeq: max(from, 1),
		AckPolicy: jetstream.AckAllPolicy, AckWait: time.Hour, MaxAckPending: 2 * consumeBatch,
	}
	for _, t := range c.types {
		config.FilterSubjects = append(config.FilterSubjects, subject(t))
	}
	// One that a killed process left behind would resume from acks that may have been lost.
	if err := j.stream.DeleteConsumer(ctx, h.Name()); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, fmt.Errorf("start the %s consumer: %w", h.Name(), err)
	}
	sub, err := j.stream.subscribe(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("start the %s consumer: %w", h.Name(), err)
	}
	c.messages, c.lag = sub, sub.Backlog
	j.consumers = append(j.consumers, c)
	return c, nil
}

// Status returns how many events wait for the consumer, and its last error.
func (c *Consumer) Status() (name string, lag int, err error) {
	c.journal.mu.Lock()
	defer c.journal.mu.Unlock()
	return c.handler.Name(), c.lag, c.err
}

// addLag counts the events of a batch that the consumer has yet to handle. The caller holds journal.mu, so
// Status never sees an append without its lag.
func (c *Consumer) addLag(batch []events.Event) {
	for i := range batch {
		if !batch[i].Pulled() && slices.Contains(c.types, batch[i].Type) {
			c.lag++
		}
	}
}

// Run handles events until ctx ends, or until one can be neither handled nor parked.
func (c *Consumer) Run(ctx context.Context) error {
	if c.journal.readOnly != nil { // it could record nothing
		<-ctx.Done()
		return nil
	}
	defer c.messages.Stop()
	for {
		batch, last, err := c.next(ctx)
		if err == nil {
			err = c.handle(ctx, batch)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			c.recordError(err)
			return fmt.Errorf("%s consumer: %w", c.handler.Name(), err)
		}
		_ = last.Ack() // this only lets JetStream deliver more; progress is known from the events themselves
		c.journal.mu.Lock()
		if len(batch) > 0 {
			c.lag, c.handled = c.lag-len(batch), batch[len(batch)-1].Seq
		}
		c.journal.mu.Unlock()
	}
}

// next waits for an event, and takes as many more as are known to be waiting.
func (c *Consumer) next(ctx context.Context) (batch []events.Event, last jetstream.Msg, err error) {
	for waiting := 1; len(batch) < min(waiting, consumeBatch); _, waiting, _ = c.Status() {
		var e events.Event
		if e, last, err = c.journal.nextEvent(ctx, c.messages, 0); err != nil {
			return nil, nil, err
		}
		if e.Seq <= c.handled || len(batch) > 0 && e.Seq <= batch[len(batch)-1].Seq {
			break // delivered again, because its ack was late
		}
		batch = append(batch, e)
	}
	return batch, last, nil
}

// handle tries the whole batch, then each event alone, so that a bad one blocks no other.
func (c *Consumer) handle(ctx context.Context, batch []events.Event) error {
	if len(batch) == 0 || c.try(ctx, batch) == nil {
		return nil
	}
	for i, e := range batch {
		err := c.try(ctx, batch[i:i+1])
		for attempt := 1; err != nil && attempt < attempts && ctx.Err() == nil; attempt++ {
			time.Sleep(time.Duration(attempt) * retryPause)
			err = c.try(ctx, batch[i:i+1])
		}
		if err == nil {
			continue
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.recordError(fmt.Errorf("event %d: %w", e.Seq, err))
		if err := c.park(ctx, e, err); err != nil {
			return err
		}
	}
	return nil
}

func (c *Consumer) try(ctx context.Context, batch []events.Event) error {
	return panics.Catch(c.journal.opts.Log, c.handler.Name(), func() error { return c.handler.Handle(ctx, batch) })
}

func (c *Consumer) park(ctx context.Context, e events.Event, cause error) error {
	return panics.Catch(c.journal.opts.Log, c.handler.Name(), func() error { return c.handler.Park(ctx, e, cause) })
}

func (c *Consumer) recordError(err error) {
	c.journal.opts.Log.Error("consumer failed", "consumer", c.handler.Name(), "error", err)
	c.journal.mu.Lock()
	defer c.journal.mu.Unlock()
	c.err = err
}
