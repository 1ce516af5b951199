package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/journal/internal/compact"
	"daybook/journal/internal/frames"
)

const (
	ackTimeout = 20 * time.Second
	saltSize   = 16

	// An atomic batch costs one fsync, but as much to set up as a dozen single events.
	minBatch, maxBatch, maxBatchBytes = 16, 1000, 4 << 20
)

// message is an entry on its way into the stream.
type message struct {
	frames.Frame
	subject string
}

// Append commits the events in order, and fills in the Seq and Device of each, and its ID and Lamport
// counter unless they are set. After an error that is ErrBroken, any prefix of them may have been
// committed. The bodies that a memory.erased event lists go when the journal is next opened.
func (j *Journal) Append(ctx context.Context, batch []events.Event) error {
	return j.commit(ctx, batch, func(i int, prev events.Hash) (events.Entry, error) {
		e := &batch[i]
		e.Device, e.Lamport, e.Body.Salt = j.device, cmp.Or(e.Lamport, j.lamport+1), newSalt()
		if e.ID.IsZero() {
			e.ID = events.ID(ulid.Make())
		}
		return events.Seal(e, prev)
	})
}

// Receive is Append for events of other journals, whose envelopes and bodies stay as they are. batch holds the decoded
// form of each entry.
func (j *Journal) Receive(ctx context.Context, entries []events.Entry, batch []events.Event) error {
	return j.commit(ctx, batch, func(i int, prev events.Hash) (events.Entry, error) { return entries[i].After(prev), nil })
}

// Observe raises the Lamport counter to at least the given value. Open reads only the last event, whose
// counter need not be the highest, so the caller that replays the journal must report the highest.
func (j *Journal) Observe(lamport uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lamport = max(j.lamport, lamport)
}

// commit stores the entry that link returns for each event, and sets the event's Seq.
func (j *Journal) commit(ctx context.Context, batch []events.Event, link func(i int, prev events.Hash) (events.Entry, error)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := cmp.Or(j.readOnly, j.broken); err != nil {
		return err
	}
	if err := j.noteErasure(batch); err != nil {
		return err
	}
	head := j.head
	messages, inBatch := make([]message, len(batch)), map[events.Key]compact.History{}
	for i := range batch {
		entry, err := link(i, head.Hash)
		if err != nil {
			return err
		}
		e := &batch[i]
		e.Seq, j.lamport = head.Seq+1, max(j.lamport, e.Lamport)
		stored := j.shrink(ctx, entry, e, inBatch)
		head = Head{e.Seq, stored.Hash()}
		messages[i] = message{frames.Frame{Seq: e.Seq, Entry: stored.Bytes()}, subjectOf(stored, e.Type)}
		size := max(len(messages[i].Entry), len(entry.Envelope)+len(entry.Body)) // The limit holds for the whole event too.
		if limit := j.stream.conn.MaxPayload() - 1<<10; int64(size) > limit {    // less the headers
			return fmt.Errorf("the %s event is larger than the limit of %d KiB", e.Type, limit>>10)
		}
	}

	// Giving up half way would leave the outcome unknown, so only the ack's timeout ends this.
	ctx = context.WithoutCancel(ctx)
	if err := j.stream.publish(ctx, messages); err != nil {
		j.broken = fmt.Errorf("%w: %w", ErrBroken, err)
		return j.broken
	}
	j.head = head
	j.rememberWritten(inBatch)
	for _, c := range j.consumers {
		c.addLag(batch)
	}
	j.extendBackup(ctx, messages)
	j.writeCheckpoint(checkpoint{Head: head})
	return nil
}

func newSalt() []byte {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	return salt
}

// publish stores the messages, each at exactly its sequence number or not at all.
func (s *stream) publish(ctx context.Context, messages []message) error {
	for len(messages) > 0 {
		n := 1
		if len(messages) >= minBatch {
			for size := 0; n < min(len(messages), maxBatch) && size < maxBatchBytes; n++ {
				size += len(messages[n].Entry)
			}
		}
		if err := s.commit(ctx, messages[:n]); err != nil {
			return err
		}
		messages = messages[n:]
	}
	return nil
}

// commit stores one message, or several as an atomic batch.
func (s *stream) commit(ctx context.Context, messages []message) error {
	var msg *nats.Msg
	batchID := rand.Text()
	for i, m := range messages {
		msg = &nats.Msg{Subject: m.subject, Data: m.Entry, Header: nats.Header{}}
		if i == 0 {
			msg.Header.Set(jetstream.ExpectedLastSeqHeader, strconv.FormatUint(m.Seq-1, 10))
		}
		if len(messages) == 1 {
			break
		}
		msg.Header.Set(server.JSBatchId, batchID)
		msg.Header.Set(server.JSBatchSeq, strconv.Itoa(i+1))
		if i == len(messages)-1 {
			msg.Header.Set(server.JSBatchCommit, "1")
		} else if err := s.conn.PublishMsg(msg); err != nil {
			return err
		}
	}

	ctx, cancel := context.WithTimeout(ctx, ackTimeout)
	defer cancel()
	defer context.AfterFunc(s.failed, cancel)()
	reply, err := s.conn.RequestMsgWithContext(ctx, msg)
	if err != nil {
		return cmp.Or(context.Cause(s.failed), err)
	}
	var ack server.JSPubAckResponse
	if err := json.Unmarshal(reply.Data, &ack); err != nil {
		return err
	}
	if ack.Error != nil {
		return ack.Error
	}
	if want := messages[len(messages)-1].Seq; ack.PubAck == nil || ack.Sequence != want {
		return fmt.Errorf("the stream did not acknowledge event %d: %s", want, reply.Data)
	}
	return nil
}
