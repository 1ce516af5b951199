package importing

import (
	"context"
	"math"
	"time"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/api"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// An importTarget takes an import's proposals and has dedup answer them.
type importTarget interface {
	consumers.Ledger
	Read(func(*state.State))
	// answers returns the event that answered each proposal, by the proposal's id.
	answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error)
}

func (s *Importer) targetOf(r api.ImportRequest) (importTarget, error) {
	if r.DryRun {
		return s.dryRun(r.Caller.Request, r.Last)
	}
	return liveTarget{s.ledger, s.journal}, nil
}

// liveTarget is the target of a real import.
type liveTarget struct {
	Ledger
	journal *journal.Journal
}

// answers waits for the last proposal only, since dedup answers in order.
func (t liveTarget) answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error) {
	last := proposals[len(proposals)-1]
	if err := t.Await(ctx, func(st *state.State) bool { return !st.Pending(last.ID) }); err != nil {
		return nil, err
	}
	answers := make(map[events.ID]events.Event, len(proposals))
	for e, err := range t.journal.Read(ctx, last.Seq+1) {
		if err != nil {
			return nil, err
		}
		answers[e.Cause] = e
		if e.Cause == last.ID {
			break
		}
	}
	return answers, nil
}

// A dryRunTarget is the target of a dry run. It writes into a copy of the state and nowhere else, so
// the same dedup gives the same answers, also about items that repeat each other.
type dryRunTarget struct {
	consumers.Ledger
	state   *state.State
	written map[events.ID]events.Event // by cause
	expiry  *time.Timer
}

func (r *dryRunTarget) Read(f func(*state.State)) { f(r.state) }

func (r *dryRunTarget) Write(_ context.Context, decide func(*state.State) ([]events.Event, error)) ([]events.Event, error) {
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
	r.state.Reindex()
	return batch, nil
}

func (r *dryRunTarget) answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error) {
	clear(r.written)
	return r.written, consumers.Dedup{Ledger: r}.Handle(ctx, proposals)
}

// dryRun returns the target of a dry run, which is kept from one batch to the next.
func (s *Importer) dryRun(run events.ID, last bool) (*dryRunTarget, error) {
	const keep = time.Minute // for a client that goes away before its last batch
	kept, ok := s.dryRuns.Load(run)
	if !ok {
		st, err := copyState(s.ledger)
		if err != nil {
			return nil, err
		}
		kept = &dryRunTarget{s.ledger, st, map[events.ID]events.Event{}, time.AfterFunc(keep, func() { s.dryRuns.Delete(run) })}
		s.dryRuns.Store(run, kept)
	}
	r := kept.(*dryRunTarget)
	if last {
		r.expiry.Reset(0)
	} else {
		r.expiry.Reset(keep)
	}
	return r, nil
}

func copyState(l Ledger) (_ *state.State, err error) {
	var snapshot []byte
	l.Read(func(st *state.State) { snapshot, err = st.MarshalBinary() })
	if err != nil {
		return nil, err
	}
	return state.Load(snapshot)
}
