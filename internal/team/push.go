package team

import (
	"context"
	"fmt"
	"iter"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/internal/ledger"
	"daybook/projections/state"
)

// An outgoing event is one that the team is to have.
type outgoing struct {
	wireEvent
	id     events.ID
	seq    uint64
	pulled bool
	event  *events.Event
}

// outbox returns the shared events of the journal between two sequence numbers: those written here, and
// with relay set, those that were pulled too.
func (l Local) outbox(ctx context.Context, t *target, after, upTo uint64, relay bool) iter.Seq2[outgoing, error] {
	return func(yield func(outgoing, error) bool) {
		seq := after
		for entry, err := range l.Journal.Entries(ctx, after+1) {
			seq++
			if seq > upTo {
				return
			}
			if err == nil && entry.Via != "" && !relay {
				continue
			}
			var e events.Event
			if err == nil {
				e, err = entry.Open()
			}
			if err != nil {
				yield(outgoing{}, err)
				return
			}
			if travels(l.Ledger, t, &e) && !yield(outgoing{toWire(entry, &e), e.ID, seq, e.Pulled(), &e}, nil) {
				return
			}
		}
	}
}

// travels reports whether an event is for the team. Of an erased memory, only the erasure is.
func travels(l *ledger.Ledger, t *target, e *events.Event) (ok bool) {
	if ok = e.Type.Travels() && t.shares(e.Category()); ok && e.Type != events.MemoryErased {
		l.Read(func(s *state.State) { ok = !s.ErasedKey(e.Key) })
	}
	return ok
}

// push sends the events after the cursor that the hub is not known to have. A first pass relays those of
// teammates too, so that one device can refill a hub, even with the work of someone who has left.
func (p *pass) push(ctx context.Context) error {
	var upTo uint64 // the journal may be ahead of the state, which says what travels
	if err := p.Ledger.Await(ctx, func(s *state.State) bool { upTo = s.Seq(); return true }); err != nil {
		return err
	}
	const headers = 1 << 10
	room := int(min(p.hub.conn.MaxPayload(), maxPayload)) - headers
	var load []outgoing
	size := 0
	for e, err := range p.outbox(ctx, &p.hub.target, p.Pushed, upTo, p.Synced == 0) {
		switch {
		case err != nil:
			return err
		case p.onHub[e.id]:
			continue
		case len(p.scanner.Scan(e.event)) > 0: // an earlier release stored it, and redacting it would make another event
			p.Notices.Raise(holdsSecret, `Some events were not shared with your team, since they hold a secret. "daybook doctor" names them and the fix.`)
			continue
		case e.size() > room:
			p.Notices.Raise(fmt.Sprint(oversized, ":", e.seq), fmt.Sprintf(`Event %d was not shared, since it is larger than the team's server allows. `+
				`Raise max_payload there, and run "daybook sync --full".`, e.seq))
			continue
		case len(load) == maxPayloadEvents || len(load) > 0 && size+e.size() > min(room, fullPayload):
			if err := p.send(ctx, load); err != nil {
				return err
			}
			load, size = load[:0], 0
		}
		load, size = append(load, e), size+e.size()
	}
	if len(load) > 0 {
		if err := p.send(ctx, load); err != nil {
			return err
		}
	}
	p.Pushed = upTo
	return nil
}

// send publishes a payload on this device's subject. It returns errBehind if the subject has a message that
// this pass has not seen: an earlier try that did arrive, or one from a copy of this journal.
func (p *pass) send(ctx context.Context, load []outgoing) error {
	subject := p.hub.subject(p.Device)
	last, err := p.hub.last(ctx, subject)
	if err != nil {
		return err
	} else if last > p.Pulled.Seq && !p.sent[last] {
		return errBehind
	}
	expect := []jetstream.PublishOpt{jetstream.WithExpectLastSequencePerSubject(last)}
	var out payload
	for _, e := range load {
		out.Events = append(out.Events, e.wireEvent)
		if e.pulled && len(expect) == 1 {
			// Any device could relay a teammate's events. To avoid duplicates, the publish succeeds only if
			// this device has read the whole stream.
			expect = append(expect, jetstream.WithExpectLastSequence(p.end))
		}
	}
	ack, err := p.hub.publish(ctx, subject, out.bytes(), expect...)
	if err != nil {
		return err
	}
	p.sent[ack.Sequence] = true
	if ack.Sequence == p.end+1 {
		p.end++
	}
	for _, e := range load {
		p.onHub[e.id], p.Pushed = true, e.seq
	}
	p.pushed += len(load)
	return p.hub.conn.Publish(p.hub.notifySubject(), nil)
}
