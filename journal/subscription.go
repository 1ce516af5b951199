package journal

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/internal/lib/feed"
	"daybook/journal/internal/frames"
)

// subscribe opens a feed that lasts until it is stopped, however long a laptop sleeps.
func (s *stream) subscribe(ctx context.Context, config jetstream.ConsumerConfig) (feed.Feed, error) {
	config.InactiveThreshold = 24 * time.Hour
	return feed.Open(ctx, s.Stream, config)
}

// nextEvent is Feed.Next, decoded.
func (j *Journal) nextEvent(ctx context.Context, messages feed.Feed, timeout time.Duration) (events.Event, jetstream.Msg, error) {
	msg, err := messages.Next(ctx, timeout)
	if err != nil {
		return events.Event{}, nil, err
	}
	f, err := frameOf(msg)
	if err != nil {
		return events.Event{}, nil, err
	}
	entry, err := parseFrame(f)
	if err != nil {
		return events.Event{}, nil, err
	}
	e, _, err := j.open(ctx, entry)
	return e, msg, err
}

func frameOf(msg jetstream.Msg) (frames.Frame, error) {
	meta, err := msg.Metadata()
	if err != nil {
		return frames.Frame{}, err
	}
	return frames.Frame{Seq: meta.Sequence.Stream, Entry: msg.Data()}, nil
}
