package vectors

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/lib/panics"
	"daybook/projections/state"
)

const (
	// startDelay lets a save return, or the first prompt be answered, before any work begins.
	startDelay = 200 * time.Millisecond
	// saveEvery bounds the work that a crash loses, and how often a large file is written.
	saveEvery = 30 * time.Second
)

// Run keeps the vectors up to date, on one thread of low priority, until ctx ends.
func (s *Store) Run(ctx context.Context) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	helpers.Go(func() { s.nudgeAfterWrites(ctx) })
	helpers.Go(func() { s.saveRegularly(ctx) })
	s.table()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(startDelay):
		}
		_ = s.update(ctx, s.computeInBackground) // Status reports a model that fails
	}
}

// CatchUp returns once every active memory has its vector, or the model turns out to be unusable.
// Someone is waiting, so it works on all cores. A model that is not there is no error.
func (s *Store) CatchUp(ctx context.Context, progress func(task string, done, total int)) error {
	s.waiters.Add(1)
	defer s.waiters.Add(-1)
	defer s.nudge() // in case it is cancelled half-way
	_ = s.update(ctx, func(ctx context.Context, due []*events.Memory) error {
		const task = "Encoding memories"
		defer progress(task, len(due), len(due))
		workers, ctx := errgroup.WithContext(ctx)
		workers.SetLimit(runtime.GOMAXPROCS(0))
		for i, m := range due {
			progress(task, i, len(due))
			workers.Go(func() error { return s.compute(ctx, m) })
		}
		return workers.Wait()
	})
	return ctx.Err()
}

// update finds the memories that lack an up-to-date vector, and passes them to compute.
func (s *Store) update(ctx context.Context, compute func(context.Context, []*events.Memory) error) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	if _, err := s.model.sound(); err != nil {
		return err
	}
	var due []*events.Memory
	for _, m := range s.reconcile() {
		if !s.table().check(m, sourceOf(m).digest()) {
			due = append(due, m)
		}
	}
	if len(due) == 0 {
		return nil
	}
	s.pending.Store(int32(len(due)))
	defer s.pending.Store(0)
	return compute(ctx, due)
}

// reconcile drops the vectors of memories that are neither active nor lead to an active one. Of the others, it
// returns those whose vectors may be missing or out of date.
func (s *Store) reconcile() []*events.Memory {
	var active []*events.Memory
	s.ledger.Read(func(st *state.State) {
		for m := range st.All() {
			if st.Current(m) != nil {
				active = append(active, m)
			}
		}
	})
	return s.table().keepOnly(active)
}

func (s *Store) computeInBackground(ctx context.Context, due []*events.Memory) error {
	return atLowPriority(func() error {
		for _, m := range due {
			if s.waiters.Load() > 0 {
				break
			}
			if err := s.compute(ctx, m); err != nil {
				return err
			}
		}
		return nil
	})
}

// compute gives a memory its vector. It runs on goroutines of its own, where a panic would end the service.
func (s *Store) compute(ctx context.Context, m *events.Memory) error {
	return panics.Catch(s.log, "vectors", func() error { return s.encodeAndPut(ctx, m) })
}

func (s *Store) encodeAndPut(ctx context.Context, m *events.Memory) error {
	model, err := s.model.sound()
	if err != nil {
		return err
	}
	from := sourceOf(m)
	vector, err := from.encode(ctx, model)
	if err != nil {
		s.model.failed(model, err)
		return err
	}
	s.table().put(row{key: m.Key, digest: from.digest(), vector: vector, checked: m})
	s.pending.Add(-1)
	return nil
}

func (s *Store) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Store) nudgeAfterWrites(ctx context.Context) {
	// The condition is checked at once and after every write, and never holds.
	_ = s.ledger.Await(ctx, func(*state.State) bool {
		s.nudge()
		return false
	})
}

func (s *Store) saveRegularly(ctx context.Context) {
	tick := time.NewTicker(saveEvery)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			s.Save()
		}
	}
}
