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

// election is how long a sync that was asked for keeps trying a server that it can reach.
const election = 30 * time.Second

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
func New(l Local, erase func(context.Context) (int, error)) *Syncer {
	s := &Syncer{Local: l, erase: erase, bell: make(chan struct{}, 1), turn: make(chan struct{}, 1), interrupt: func() {}}
	s.resume()
	return s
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
	err = outlastElection(ctx, func() (bool, error) {
		done, err := s.attempt(ctx)
		total.Pushed, total.Pulled, total.Erased = total.Pushed+done.Pushed, total.Pulled+done.Pulled, total.Erased+done.Erased
		return isLasting(err) || ledger.JournalFailed(err) || !s.connected(), err
	})
	if err == nil {
		total.TeamStatus, err = s.Status(context.WithoutCancel(ctx)) // an erasure ends this service
	}
	return total, err
}

// outlastElection calls try until it succeeds or calls its failure final, for as long as a cluster may
// take to find a leader.
func outlastElection(ctx context.Context, try func() (final bool, err error)) error {
	for giveUp := time.Now().Add(election); ; pause(ctx, firstRetry/4) {
		if final, err := try(); err == nil || final || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
	}
}
