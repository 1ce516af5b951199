package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/internal/lib/feed"
	"daybook/journal/internal/compact"
	"daybook/journal/internal/frames"
)

// Read returns the events from sequence number from up to the present head, checking the hash chain
// as it goes. A gap or a bad event ends it with an error that is events.ErrDamaged.
func (j *Journal) Read(ctx context.Context, from uint64) iter.Seq2[events.Event, error] {
	return func(yield func(events.Event, error) bool) {
		from = max(from, 1)
		checkBody, reader := j.bodyChecker(ctx), compact.NewReader(j.stored, 0)
		for p, err := range decoded(chained(j.stream.scan(ctx, from, j.Head().Seq), from)) {
			var e events.Event
			if err == nil {
				e, _, err = complete(ctx, reader, p)
			}
			if err == nil {
				err = checkBody(e)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// Entries is Read for the bytes of each event, as they were appended or received. The link is that of the stored
// entry, which may be compact.
func (j *Journal) Entries(ctx context.Context, from uint64) iter.Seq2[events.Entry, error] {
	return func(yield func(events.Entry, error) bool) {
		from = max(from, 1)
		reader := compact.NewReader(j.stored, 0)
		for p, err := range chained(j.stream.scan(ctx, from, j.Head().Seq), from) {
			entry := p.Entry
			if err == nil {
				entry, err = reader.Expand(ctx, entry, p.frame.Seq)
			}
			if !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// Get returns the event at a sequence number.
func (j *Journal) Get(ctx context.Context, seq uint64) (events.Event, error) {
	entry, err := j.stream.get(ctx, seq)
	if err != nil {
		return events.Event{}, err
	}
	e, _, err := j.open(ctx, entry)
	return e, err
}

// A numberedEntry is an entry whose link is intact, with its sequence number.
type numberedEntry struct {
	events.Entry
	frame frames.Frame
}

func parseFrame(f frames.Frame) (numberedEntry, error) {
	entry, err := events.ParseEntry(f.Entry)
	if err != nil {
		return numberedEntry{}, fmt.Errorf("event %d: %w", f.Seq, err)
	}
	return numberedEntry{entry, f}, nil
}

func (p numberedEntry) head() Head { return Head{p.frame.Seq, p.Hash()} }

// Header returns the event's envelope, also if the entry is compact.
func (p numberedEntry) Header() (events.Envelope, error) { return compact.Header(p.Entry) }

func (p numberedEntry) open() (compact.Partial, error) {
	e, err := compact.Open(p.Entry, p.frame.Seq)
	if err != nil {
		return compact.Partial{}, fmt.Errorf("event %d: %w", p.frame.Seq, err)
	}
	return e, nil
}

func missing(seq uint64) error {
	return fmt.Errorf("event %d: %w: it is missing", seq, events.ErrDamaged)
}

// chained yields the frames of source, and ends with an error at the first gap or broken link.
func chained(source iter.Seq2[frames.Frame, error], from uint64) iter.Seq2[numberedEntry, error] {
	return func(yield func(numberedEntry, error) bool) {
		last := Head{Seq: from - 1}
		for f, err := range source {
			var p numberedEntry
			if err == nil {
				p, err = parseFrame(f)
			}
			switch known := f.Seq == 1 || f.Seq > from; {
			case err != nil:
			case f.Seq != last.Seq+1:
				err = missing(last.Seq + 1)
			case known && p.Prev() != last.Hash:
				err = fmt.Errorf("event %d: %w: it does not follow the one before", f.Seq, events.ErrDamaged)
			}
			if !yield(p, err) || err != nil {
				return
			}
			last = p.head()
		}
	}
}

func (s *stream) get(ctx context.Context, seq uint64) (numberedEntry, error) {
	if s.Stream == nil {
		if seq < 1 || seq > uint64(len(s.inMemory)) {
			return numberedEntry{}, missing(seq)
		}
		return parseFrame(frames.Frame{Seq: seq, Entry: s.inMemory[seq-1]})
	}
	msg, err := s.GetMsg(ctx, seq)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return numberedEntry{}, missing(seq)
	} else if err != nil {
		return numberedEntry{}, err
	}
	return parseFrame(frames.Frame{Seq: seq, Entry: msg.Data})
}

// scan returns the messages that the stream has from one sequence number to another, and ends with
// events.ErrDamaged if the last of them is not there.
func (s *stream) scan(ctx context.Context, from, to uint64) iter.Seq2[frames.Frame, error] {
	const few = 8 // fetching these one by one beats setting up a consumer
	return func(yield func(frames.Frame, error) bool) {
		if from+few <= to && s.Stream != nil {
			for f, err := range s.deliver(ctx, from, to) {
				if !yield(f, err) || err != nil {
					return
				}
				from = f.Seq + 1
			}
		}
		for seq := from; seq <= to; seq++ {
			p, err := s.get(ctx, seq)
			if errors.Is(err, events.ErrDamaged) && seq < to {
				continue
			}
			if !yield(p.frame, err) || err != nil {
				return
			}
		}
	}
}

// deliver is the fast part of scan. A consumer waits for ever on a record that JetStream skips at
// the end of the stream, so it ends early when messages stop coming.
func (s *stream) deliver(ctx context.Context, from, to uint64) iter.Seq2[frames.Frame, error] {
	return func(yield func(frames.Frame, error) bool) {
		messages, err := s.subscribe(ctx, jetstream.ConsumerConfig{OptStartSeq: from, AckPolicy: jetstream.AckNonePolicy})
		if err != nil {
			yield(frames.Frame{}, err)
			return
		}
		defer messages.Stop()
		for {
			msg, err := messages.Next(ctx, 2*time.Second)
			if errors.Is(err, feed.ErrQuiet) {
				return
			}
			var f frames.Frame
			if err = cmp.Or(ctx.Err(), err); err == nil {
				f, err = frameOf(msg)
			}
			if f.Seq > to || !yield(f, err) || err != nil || f.Seq == to {
				return
			}
		}
	}
}
