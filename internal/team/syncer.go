package team

import (
	"context"
	"errors"
	"sync"
	"time"

	"daybook/internal/api"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/journal"
)

// electionTimeout is how long a requested sync keeps trying a server that it can reach.
const electionTimeout = 30 * time.Second

// The lasting faults that a Syncer tells the user of.
const (
	notSyncing  = "membership"      // the team's settings cannot be used
	outOfStep   = "sync"            // a sync fails in a way that no retry cures
	oversized   = "oversized"       // a group, with a condition for each event that the hub has no room for
	holdsSecret = "unshared-secret" // an event of the journal is kept from the team
)

var errNotJoined = errors.New(`this project is in no team; join one with "daybook sync join URL --team NAME"`)

// Local is this device's side of a sync.
type Local struct {
	Ledger   *ledger.Ledger
	Journal  *journal.Journal
	Dir      string // the journal's directory, which holds the cursor
	Notices  notice.Board
	Progress ledger.Progress
}

// A Syncer keeps one journal in step with its team's stream. It is safe for concurrent use.
type Syncer struct {
	Local
	wake chan struct{}

	sem  chan struct{} // a lock that can be waited for with a context; it guards hub and pass
	hub  *hub
	pass *pass

	mu        sync.Mutex // guards the fields below it; status changes only while sem is locked too
	status    syncStatus
	interrupt context.CancelFunc // ends the background sync
}

// syncStatus is what Status reports without waiting for the network.
type syncStatus struct {
	target *target // nil outside a team
	cursor
	connected func() bool
	err       error
}

// New returns the Syncer of a ledger's journal. It does nothing until it is run or asked.
func New(l Local) *Syncer {
	s := &Syncer{Local: l, wake: make(chan struct{}, 1), sem: make(chan struct{}, 1), interrupt: func() {}}
	s.resume()
	return s
}

// acquire interrupts any background sync, and locks sem for a user's request.
func (s *Syncer) acquire(ctx context.Context) error {
	for {
		s.mu.Lock()
		s.interrupt()
		s.mu.Unlock()
		select {
		case s.sem <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(debounce): // the next background sync may have come first
		}
	}
}

func (s *Syncer) release() { <-s.sem }

// Busy reports whether a sync is under way.
func (s *Syncer) Busy() bool { return len(s.sem) > 0 }

// Sync returns once the hub has what the journal had, and the journal what the hub had.
func (s *Syncer) Sync(ctx context.Context, full bool) (api.Synced, error) {
	if err := s.acquire(ctx); err != nil {
		return api.Synced{}, err
	}
	defer s.release()
	if full && s.pass != nil {
		s.pass.restart()
		s.Notices.ClearGroup(oversized) // The pass finds those that are still too large.
		s.Notices.Clear(holdsSecret)
	}
	return s.syncWithRetry(ctx)
}

// CatchUp is Sync for a caller that only wants to know what the team knows. Without a team it does nothing.
func (s *Syncer) CatchUp(ctx context.Context) error {
	if _, err := s.Sync(ctx, false); !errors.Is(err, errNotJoined) {
		return err
	}
	return nil
}

// syncWithRetry retries while a cluster changes its leader, but fails at once if no server can be reached.
func (s *Syncer) syncWithRetry(ctx context.Context) (total api.Synced, err error) {
	err = retryDuringElection(ctx, func() (bool, error) {
		done, err := s.attempt(ctx)
		total.Pushed, total.Pulled, total.Erased = total.Pushed+done.Pushed, total.Pulled+done.Pulled, total.Erased+done.Erased
		return isPermanent(err) || ledger.JournalFailed(err) || !s.connected(), err
	})
	if err == nil {
		total.TeamStatus, err = s.Status(context.WithoutCancel(ctx)) // an erasure ends this service
	}
	return total, err
}

// retryDuringElection calls try until it succeeds or reports a final failure, for as long as a cluster may
// take to elect a leader.
func retryDuringElection(ctx context.Context, try func() (final bool, err error)) error {
	for giveUp := time.Now().Add(electionTimeout); ; pause(ctx, firstRetry/4) {
		if final, err := try(); err == nil || final || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
	}
}
