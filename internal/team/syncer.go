package team

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/ledger"
	"daybook/internal/plain"
	"daybook/journal"
	"daybook/projections/state"
)

const (
	// gather lets a burst of writes go as one parcel.
	gather = 100 * time.Millisecond
	// A failed sync is tried again after firstRetry, then twice as late each time. pollEvery bounds that,
	// and catches what was pushed without a ring of the bell.
	firstRetry, pollEvery = time.Second, 30 * time.Second
	// election is how long a sync that was asked for keeps trying a server that it can reach.
	election = 30 * time.Second
)

var errNotJoined = errors.New(`this project is in no team; join one with "daybook sync join URL --team NAME"`)

// A Syncer keeps one journal in step with its team's stream. It is safe for concurrent use.
type Syncer struct {
	ledger *ledger.Ledger
	// erase finishes the erasures that were pulled, and returns the number of memories.
	erase func(context.Context) (int, error)
	bell  chan struct{}

	turn chan struct{} // holds a token while someone uses the fields below it
	hub  *hub
	pass *pass

	mu        sync.Mutex // guards the fields below it, which change only in someone's turn
	standing  standing
	interrupt context.CancelFunc // ends the background sync
}

// standing is what Status reports without waiting for the network.
type standing struct {
	target *target // nil outside a team
	cursor
	connected func() bool
	err       error
}

// New returns the Syncer of a ledger's journal. It does nothing until it is run or asked.
func New(l *ledger.Ledger, erase func(context.Context) (int, error)) *Syncer {
	s := &Syncer{ledger: l, erase: erase, bell: make(chan struct{}, 1), turn: make(chan struct{}, 1), interrupt: func() {}}
	s.resume()
	return s
}

func (s *Syncer) ring() {
	select {
	case s.bell <- struct{}{}:
	default:
	}
}

// Run syncs in the background until ctx ends: at once, after each write, and when a teammate has pushed.
// It returns early only if the journal has to be opened again.
func (s *Syncer) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watch := sync.OnceFunc(func() { watcher.Go(func() { s.ringOnWrite(ctx) }) })
	defer watcher.Wait()
	defer s.hangUp()
	defer cancel()
	var again <-chan time.Time
	for retry := firstRetry; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-s.bell:
		case <-again:
		}
		switch err := s.background(ctx); {
		case errors.Is(err, errNotJoined):
			again = nil
			continue
		case journalFailed(err):
			return err
		case err == nil:
			again, retry = time.After(pollEvery), firstRetry
		default:
			again, retry = time.After(retry), min(2*retry, pollEvery)
		}
		watch()
		pause(ctx, gather)
	}
}

func (s *Syncer) ringOnWrite(ctx context.Context) {
	var seen uint64
	for s.ledger.Await(ctx, func(st *state.State) bool { before := seen; seen = st.Seq(); return seen > before }) == nil {
		s.ring()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// background is a sync that gives way to a request. The pass keeps what it has done.
func (s *Syncer) background(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.interrupt = cancel
	s.mu.Unlock()
	select {
	case s.turn <- struct{}{}:
		defer s.release()
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := s.attempt(ctx)
	if isLasting(err) {
		s.ledger.TellOnce("Memories are not reaching your team: " + err.Error())
	}
	return err
}

// take waits for the turn of a request.
func (s *Syncer) take(ctx context.Context) error {
	for {
		s.mu.Lock()
		s.interrupt()
		s.mu.Unlock()
		select {
		case s.turn <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(gather): // the next background sync may have come first
		}
	}
}

func (s *Syncer) release() { <-s.turn }

// Busy reports whether a sync is under way.
func (s *Syncer) Busy() bool { return len(s.turn) > 0 }

// Sync returns once the hub has what the journal had, and the journal what the hub had.
func (s *Syncer) Sync(ctx context.Context, full bool) (api.Synced, error) {
	if err := s.take(ctx); err != nil {
		return api.Synced{}, err
	}
	defer s.release()
	if full && s.pass != nil {
		s.pass.restart()
	}
	return s.insist(ctx)
}

// insist outlasts a cluster's change of leader, but not the lack of a server.
func (s *Syncer) insist(ctx context.Context) (total api.Synced, err error) {
	for giveUp := time.Now().Add(election); ; pause(ctx, firstRetry/4) {
		done, err := s.attempt(ctx)
		total.Pushed, total.Pulled, total.Erased = total.Pushed+done.Pushed, total.Pulled+done.Pulled, total.Erased+done.Erased
		if err == nil {
			total.TeamStatus, err = s.Status(context.WithoutCancel(ctx)) // an erasure ends this service
			return total, err
		}
		if ctx.Err() != nil || isLasting(err) || journalFailed(err) || !s.connected() || time.Now().After(giveUp) {
			return total, err
		}
	}
}

func journalFailed(err error) bool {
	return errors.Is(err, journal.ErrBroken) || errors.Is(err, events.ErrDamaged)
}

func (s *Syncer) connected() bool { return s.hub != nil && s.hub.conn.IsConnected() }

// attempt runs the pass once, and lets the rest of the service see what it brought.
func (s *Syncer) attempt(ctx context.Context) (done api.Synced, err error) {
	if s.pass == nil {
		return done, errNotJoined
	}
	p, refused, head := s.pass, s.standing.Refused, s.ledger.Journal.Head()
	if err = s.ledger.Journal.ReadOnly(); err != nil {
		s.publish(err)
		return done, err
	}
	err = s.run(ctx)
	done.Pushed, done.Pulled, p.pushed, p.pulled = p.pushed, p.pulled, 0, 0
	if err == nil {
		s.pass = newPass(s.ledger, p.cursor)
	}
	if !errors.Is(err, context.Canceled) {
		s.publish(err)
	}
	if p.Refused > refused {
		s.ledger.TellOnce(fmt.Sprintf(`%s from the team's stream could not be taken in. "daybook sync status" says why.`,
			plain.Count(p.Refused, "event", "events")))
	}
	if done.Pulled > 0 {
		ctx = context.WithoutCancel(ctx)
		_ = s.ledger.Flush(ctx) // it tells the user itself
		if s.conflicts(ctx, head.Seq) > 0 {
			s.ledger.Tell(`A memory was changed on two devices at once. "daybook review" shows the change that lost.`)
		}
		var failed error
		done.Erased, failed = s.erase(ctx)
		err = errors.Join(err, failed)
	}
	return done, err
}

// run connects if need be, and runs the pass to its end.
func (s *Syncer) run(ctx context.Context) error {
	if !s.connected() {
		// The old connection may yet find another server of the cluster, so it stays until there is a new one.
		h, err := dial(ctx, *s.standing.target, s.ring)
		if err == nil {
			s.use(h)
		} else if !s.connected() {
			return err
		}
	}
	for copies := 0; ; copies++ {
		err := s.hub.do(ctx, func(ctx context.Context) error { return s.pass.run(ctx, s.hub) })
		if !errors.Is(err, errCopied) || copies > 0 {
			return err
		}
		if err := s.disown(); err != nil {
			return err
		}
	}
}

// use replaces the connection. h may be nil.
func (s *Syncer) use(h *hub) {
	if s.hub != nil {
		s.hub.conn.Close()
	}
	s.hub = h
}

func (s *Syncer) hangUp() {
	s.turn <- struct{}{}
	defer s.release()
	s.use(nil)
}
