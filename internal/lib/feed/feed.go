// Package feed reads a JetStream stream in order, from a given sequence number, in bounded memory.
package feed

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// windowBytes is how much a server sends ahead of the reader.
const windowBytes = 4 << 20

// ErrQuiet means that no message came in time.
var ErrQuiet = errors.New("the stream delivered nothing in time")

// A Feed is the messages of a pull consumer. The library's own iterator would do, but its buffer
// either has room for a million messages or drops some when its reader is slow.
type Feed struct {
	Backlog int    // messages that were waiting at the start
	Stop    func() // removes the consumer

	messages <-chan jetstream.Msg
	closed   <-chan struct{}
}

// Open creates a pull consumer that starts at config.OptStartSeq. It lives in the server's memory, since
// acks are not durable anyway.
func Open(ctx context.Context, stream jetstream.Stream, config jetstream.ConsumerConfig) (Feed, error) {
	config.DeliverPolicy, config.MemoryStorage = jetstream.DeliverByStartSequencePolicy, true
	consumer, err := stream.CreateConsumer(ctx, config)
	if err != nil {
		return Feed{}, err
	}
	info := consumer.CachedInfo()
	remove := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second) // a server that is silent drops it later
		defer cancel()
		_ = stream.DeleteConsumer(ctx, info.Name)
	}
	messages, stopped := make(chan jetstream.Msg, 256), make(chan struct{})
	pulling, err := consumer.Consume(func(msg jetstream.Msg) {
		select {
		case messages <- msg:
		case <-stopped:
		}
	}, jetstream.PullMaxBytes(windowBytes))
	if err != nil {
		remove()
		return Feed{}, err
	}
	return Feed{int(info.NumPending), func() { close(stopped); pulling.Stop(); remove() }, messages, pulling.Closed()}, nil
}

// Next waits for a message. If timeout is above zero and passes first, it returns ErrQuiet.
func (f Feed) Next(ctx context.Context, timeout time.Duration) (jetstream.Msg, error) {
	select {
	case msg := <-f.messages:
		return msg, nil
	default:
	}
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	select {
	case msg := <-f.messages:
		return msg, nil
	case <-f.closed:
		return nil, jetstream.ErrMsgIteratorClosed
	case <-expired:
		return nil, ErrQuiet
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
