package team

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
	"daybook/projections/state"
)

// scrub takes erased text out of the messages in which this pass met it. A message cannot be changed, so
// its other events are sent again before it is deleted.
func (p *pass) scrub(ctx context.Context) error {
	for _, seq := range slices.Sorted(maps.Keys(p.tainted)) {
		m, _, err := p.hub.get(ctx, seq)
		if err == nil && m.Seq == seq { // else a teammate has done it
			err = p.replace(ctx, m)
		}
		if err != nil {
			return fmt.Errorf("erase from message %d of the team's stream: %w", seq, err)
		}
		delete(p.tainted, seq)
	}
	return nil
}

func (p *pass) replace(ctx context.Context, m message) error {
	rest, err := parsePayload(m.data)
	if err != nil {
		return err
	}
	p.Ledger.Read(func(s *state.State) {
		rest.Events = slices.DeleteFunc(rest.Events, func(e wireEvent) bool {
			envelope, _ := events.Entry{Envelope: e.Envelope}.Header()
			return envelope.Type != events.MemoryErased && s.ErasedKey(envelope.Key)
		})
	})
	// If several devices do this at once, the server stores only the first message with this id. The server
	// soon forgets the id, but by then a later try has read it from the stream.
	if id := fmt.Sprintf("replaces-%d-%d", m.Seq, m.Time); len(rest.Events) > 0 && !p.messageIDs[id] {
		if _, err := p.hub.publish(ctx, p.hub.subject(p.Device), rest.bytes(), jetstream.WithMsgID(id)); err != nil {
			return err
		}
	}
	if err = p.hub.stream.SecureDeleteMsg(ctx, m.Seq); err == nil {
		return nil
	}
	if now, _, getErr := p.hub.get(ctx, m.Seq); getErr == nil && now.Seq != m.Seq {
		return nil
	}
	return err
}
