package journal

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/journal/internal/frames"
)

// errQuiet means that no message came in time.
var errQuiet = errors.New("the stream delivered nothing in time")

// A subscription is the messages of a pull consumer. The library's own iterator would do, but its
// buffer either has room for a million messages or drops some when its reader is slow.
type subscription struct {
	messages <-chan jetstream.Msg
	closed   <-chan struct{}
	backlog  int // messages that were waiting at the start
	stop     func()
}

// subscribe creates a pull consumer that starts at config.OptStartSeq and lasts until stop is called.
// It lives in memory: acks are not durable anyway, and a repair replaces the whole stream.
func (s *stream) subscribe(ctx context.Context, config jetstream.ConsumerConfig) (subscription, error) {
	config.DeliverPolicy, config.MemoryStorage = jetstream.DeliverByStartSequencePolicy, true
	config.InactiveThreshold = 24 * time.Hour
	consumer, err := s.CreateConsumer(ctx, config)
	if err != nil {
		return subscription{}, err
	}
	info := consumer.CachedInfo()
	remove := func() { _ = s.DeleteConsumer(context.WithoutCancel(ctx), info.Name) }
	messages, stopped := make(chan jetstream.Msg, 256), make(chan struct{})
	pulling, err := consumer.Consume(func(msg jetstream.Msg) {
		select {
		case messages <- msg:
		case <-stopped:
		}
	}, jetstream.PullMaxBytes(maxBatchBytes))
	if err != nil {
		remove()
		return subscription{}, err
	}
	return subscription{messages, pulling.Closed(), int(info.NumPending), func() { close(stopped); pulling.Stop(); remove() }}, nil
}

// next waits for a message: for ever, or with patience above zero, until errQuiet.
func (s subscription) next(ctx context.Context, patience time.Duration) (jetstream.Msg, error) {
	select {
	case msg := <-s.messages:
		return msg, nil
	default:
	}
	var timeout <-chan time.Time
	if patience > 0 {
		timeout = time.After(patience)
	}
	select {
	case msg := <-s.messages:
		return msg, nil
	case <-s.closed:
		return nil, jetstream.ErrMsgIteratorClosed
	case <-timeout:
		return nil, errQuiet
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// nextEvent is next, decoded.
func (s subscription) nextEvent(ctx context.Context, patience time.Duration) (events.Event, jetstream.Msg, error) {
	msg, err := s.next(ctx, patience)
	if err != nil {
		return events.Event{}, nil, err
	}
	f, err := frameOf(msg)
	if err != nil {
		return events.Event{}, nil, err
	}
	entry, err := place(f)
	if err != nil {
		return events.Event{}, nil, err
	}
	e, err := entry.open()
	return e, msg, err
}

func frameOf(msg jetstream.Msg) (frames.Frame, error) {
	meta, err := msg.Metadata()
	if err != nil {
		return frames.Frame{}, err
	}
	return frames.Frame{Seq: meta.Sequence.Stream, Entry: msg.Data()}, nil
}
