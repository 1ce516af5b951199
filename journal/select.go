package journal

import (
	"context"
	"iter"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
)

// Select returns the events of the given types that were written here, oldest first, without reading
// the others. It checks each against its own link; only Read can check the chain between them.
func (j *Journal) Select(ctx context.Context, types ...events.Type) iter.Seq2[events.Event, error] {
	config := jetstream.ConsumerConfig{OptStartSeq: 1, AckPolicy: jetstream.AckNonePolicy}
	for _, t := range types {
		config.FilterSubjects = append(config.FilterSubjects, subject(t))
	}
	return func(yield func(events.Event, error) bool) {
		if j.readOnly != nil {
			for seq := range j.head.Seq {
				if e, err := j.Get(ctx, seq+1); (err != nil || !e.Pulled() && slices.Contains(types, e.Type)) && (!yield(e, err) || err != nil) {
					return
				}
			}
			return
		}
		messages, err := j.stream.subscribe(ctx, config)
		if err != nil {
			yield(events.Event{}, err)
			return
		}
		defer messages.Stop()
		for range messages.Backlog {
			if e, _, err := j.nextEvent(ctx, messages, ackTimeout); !yield(e, err) || err != nil {
				return
			}
		}
	}
}
