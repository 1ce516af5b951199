package service

import (
	"context"
	"math"
	"time"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/ledger"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// journaled is the book of a real import.
type journaled struct {
	consumerLedger
	journal *journal.Journal
}

// answers waits for the last proposal only, since dedup answers in order.
func (j journaled) answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error) {
	last := proposals[len(proposals)-1]
	if err := j.Await(ctx, func(st *state.State) bool { return !st.Pending(last.ID) }); err != nil {
		return nil, err
	}
	answers := make(map[events.ID]events.Event, len(proposals))
	for e, err := range j.journal.Read(ctx, last.Seq+1) {
		if err != nil {
			return nil, err
		}
		if answers[e.Cause] = e; e.Cause == last.ID {
			break
		}
	}
	return answers, nil
}

// A rehearsal is the book of a dry run. It is written into a copy of the state and nowhere else, so
// the same dedup gives the same answers, also about items that repeat each other.
type rehearsal struct {
	consumers.Ledger
	state   *state.State
	written map[events.ID]events.Event // by cause
	expiry  *time.Timer
}

func (r *rehearsal) Read(f func(*state.State)) { f(r.state) }

func (r *rehearsal) Write(_ context.Context, decide func(*state.State) ([]events.Event, error)) ([]events.Event, error) {
	batch, err := decide(r.state)
	if err != nil {
		return nil, err
	}
	for i := range batch {
		e := &batch[i]
		e.ID, e.Seq = events.ID(ulid.Make()), r.state.Seq()+1
		e.Lamport = math.MaxInt64 + e.Seq // after every real event
		r.state.Apply(e)
		r.written[e.Cause] = *e
	}
	r.state.Settle()
	return batch, nil
}

func (r *rehearsal) answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error) {
	clear(r.written)
	return r.written, consumers.Dedup{Ledger: r}.Handle(ctx, proposals)
}

// rehearse returns the rehearsal of a dry run, which is kept from one batch to the next.
func (s *importer) rehearse(run events.ID, last bool) (*rehearsal, error) {
	const patience = time.Minute // with a client that goes away before its last batch
	kept, ok := s.rehearsals.Load(run)
	if !ok {
		st, err := copyState(s.ledger)
		if err != nil {
			return nil, err
		}
		kept = &rehearsal{s.consumerLedger(), st, map[events.ID]events.Event{}, time.AfterFunc(patience, func() { s.rehearsals.Delete(run) })}
		s.rehearsals.Store(run, kept)
	}
	r := kept.(*rehearsal)
	if last {
		r.expiry.Reset(0)
	} else {
		r.expiry.Reset(patience)
	}
	return r, nil
}

func copyState(l *ledger.Ledger) (_ *state.State, err error) {
	var snapshot []byte
	if l.Read(func(st *state.State) { snapshot, err = st.MarshalBinary() }); err != nil {
		return nil, err
	}
	return state.Load(snapshot)
}
