package team

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/internal/lib/feed"
)

// A message is one message of the team's stream.
type message struct {
	position
	subject string
	id      string // that its sender gave it, if any
	data    []byte
}

// A position identifies a message. It includes the time, because a stream that was lost and filled again
// reuses its sequence numbers.
type position struct {
	Seq  uint64 `json:"seq"`
	Time int64  `json:"time"` // at which the server stored it, in nanoseconds
}

// get returns the first message from seq on, or false.
func (h *hub) get(ctx context.Context, seq uint64) (message, bool, error) {
	msg, err := h.stream.GetMsg(ctx, seq, jetstream.WithGetMsgSubject(h.subjects()))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return message{}, false, nil
	} else if err != nil {
		return message{}, false, err
	}
	return message{position{msg.Sequence, msg.Time.UnixNano()}, msg.Subject, msg.Header.Get(jetstream.MsgIDHeader), msg.Data}, true, nil
}

// contains reports whether the stream, which is in the given state, still has a message.
func (h *hub) contains(ctx context.Context, state jetstream.StreamState, m position) (bool, error) {
	if m.Seq == 0 || state.Msgs > 0 && m == (position{state.LastSeq, state.LastTime.UnixNano()}) {
		return true, nil
	}
	found, _, err := h.get(ctx, m.Seq)
	return found.position == m, err
}

// read returns the messages after one sequence number, up to at least another. A consumer brings the
// bulk, but it may run on a replica that lags, so only the leader's answer to get ends the reading.
func (h *hub) read(ctx context.Context, after, upTo uint64) iter.Seq2[message, error] {
	const few = 32 // a cluster has to agree on each new consumer, so these are cheaper one by one
	return func(yield func(message, error) bool) {
		for after < upTo {
			if upTo-after > few {
				for m, err := range h.deliver(ctx, after) {
					if !yield(m, err) || err != nil {
						return
					}
					if after = m.Seq; after >= upTo {
						return
					}
				}
			}
			m, found, err := h.get(ctx, after+1)
			if err == nil && !found || !yield(m, err) || err != nil {
				return
			}
			after = m.Seq
		}
	}
}

// deliver returns the messages after a sequence number, for as long as they come promptly and without
// a gap. Nothing is acknowledged, so those that are lost with a connection are not sent again.
func (h *hub) deliver(ctx context.Context, after uint64) iter.Seq2[message, error] {
	const timeout = 5 * time.Second
	return func(yield func(message, error) bool) {
		messages, err := feed.Open(ctx, h.stream, jetstream.ConsumerConfig{
			OptStartSeq: after + 1, AckPolicy: jetstream.AckNonePolicy, Replicas: 1, InactiveThreshold: time.Minute,
		})
		if err != nil {
			yield(message{}, err)
			return
		}
		defer messages.Stop()
		for n := range uint64(messages.Backlog) {
			msg, err := messages.Next(ctx, timeout)
			if err != nil {
				return
			}
			meta, err := msg.Metadata()
			if err != nil || meta.Sequence.Consumer != n+1 {
				return
			}
			at := position{meta.Sequence.Stream, meta.Timestamp.UnixNano()}
			if !yield(message{at, msg.Subject(), msg.Headers().Get(jetstream.MsgIDHeader), msg.Data()}, nil) {
				return
			}
		}
	}
}
