// Package ledger is the write path. It joins the journal to its projections, so that one call decides
// on the current state, redacts, commits, and updates the state and the views.
//
// Writes are serialised. Reads run beside them, and never wait for the disk. A panic leaves no lock
// taken, and a state that it has left half changed is never written to disk: the ledger expires instead.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/journal"
	"daybook/projections/state"
	"daybook/projections/views"
)

// A Ledger is a project's journal with its projections.
type Ledger struct {
	project      project.Project
	journal      *journal.Journal
	notices      notice.Board
	progress     Progress
	log          *slog.Logger
	host         string
	scrubOutside func() error
	expired      chan struct{}

	// writing is held from a decision until its views are written. Its holder may read state without
	// mu, since nobody else changes it.
	writing     sync.Mutex
	committed   chan struct{} // closed and replaced after each commit
	views       viewWriter
	verified    verified            // in the main worktree
	linked      map[string]verified // in each linked one, by its top
	git         gitState
	saved       saved
	faultyFiles map[string]bool               // the paths whose fault is raised
	reverted    map[views.Place]views.Problem // the files that went back from an edit which their memory keeps
	sharing     sharing
	indexBehind bool // events were received, and search may not have them yet

	mu          sync.RWMutex
	state       *state.State
	agentWrites agentWrites
	broken      atomic.Bool // a panic interrupted a change of state
}

// Progress is told how far long work has come. It is called with done == total at the end.
type Progress func(task string, done, total int)

// Options are what a Ledger works with. All are required.
type Options struct {
	Project  project.Project
	Journal  *journal.Journal
	Snapshot *Snapshot // from ReadSnapshot
	Notices  notice.Board
	Progress Progress
	Log      *slog.Logger
	// Scrub is called during an erasure, to empty what the caller keeps and may quote a memory.
	Scrub func() error
}

// Open folds the journal on from the snapshot, takes in the files that changed since it was last open,
// and writes the views that a crash left unwritten.
func Open(ctx context.Context, o Options) (*Ledger, error) {
	j := o.Journal
	l := &Ledger{
		project: o.Project, journal: j, notices: o.Notices, progress: o.Progress, log: o.Log, scrubOutside: o.Scrub,
		expired: make(chan struct{}), committed: make(chan struct{}), verified: verified{}, faultyFiles: map[string]bool{},
		reverted: map[views.Place]views.Problem{}, linked: map[string]verified{},
	}
	l.host, _ = os.Hostname() // an actor without a host is still an actor
	l.state = l.resume(ctx, o.Snapshot)
	if err := l.state.Fold(l.agentWrites.follow(l.events(ctx, l.state.Seq()+1, j.Head().Seq))); err != nil {
		return nil, err
	}
	j.Observe(l.state.Lamport())
	j.ShareHistory(l.baseOf)
	l.resumeViews()
	l.resumeGit(ctx)
	if what := j.Repaired(); what != "" {
		cmd := l.As(events.Actor{Kind: events.ActorConsumer, Name: "repair"})
		cmd.Reason = what
		l.notices.Post("The journal was damaged and has been repaired: " + what + ".")
		if _, err := l.Append(ctx, cmd.Event(events.JournalRepaired)); err != nil {
			return nil, err
		}
	}
	if err := l.AdoptEditsIn(ctx, l.project.Root); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close writes what is still due, and a snapshot. The journal stays open.
func (l *Ledger) Close() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.flush(context.Background(), true)
	l.saveSnapshot()
	l.views.closed = true
}

// As returns a command by actor, here and now.
func (l *Ledger) As(actor events.Actor) events.Command {
	actor.Host = l.host
	return events.Command{Actor: actor, Now: events.At(clock.Now())}
}

// Event returns the committed event with the given sequence number.
func (l *Ledger) Event(ctx context.Context, seq uint64) (events.Event, error) {
	return l.journal.Get(ctx, seq)
}

// Read calls f with the current state, which f must not keep. It may keep memories.
func (l *Ledger) Read(f func(*state.State)) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	f(l.state)
}

// Memory returns the memory with the given key, or nil.
func (l *Ledger) Memory(key events.Key) (m *events.Memory) {
	l.Read(func(s *state.State) { m = s.Memory(key) })
	return m
}

// Await returns once done accepts a state whose views have been written.
func (l *Ledger) Await(ctx context.Context, done func(*state.State) bool) error {
	for {
		ok, committed := l.ask(done)
		if ok {
			return nil
		}
		select {
		case <-committed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// ask returns done's answer, and a channel that is closed when that may have changed.
func (l *Ledger) ask(done func(*state.State) bool) (bool, <-chan struct{}) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return done(l.state), l.committed
}

// Write commits the events that decide returns, with no other write in between, and returns them as
// they were stored. If the file of a memory that they concern was edited, the edit is taken in first
// and decide is asked again, so it must change nothing itself. It is also asked again if a new memory's
// name turns out to be Occupied.
func (l *Ledger) Write(ctx context.Context, decide func(*state.State) ([]events.Event, error)) ([]events.Event, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.indexPending(); err != nil {
		return nil, err
	}
	for tries := 3; ; tries-- { // a file that keeps changing is set aside when its view is written
		batch, err := decide(l.state)
		if err == nil {
			err = l.CheckRevisions(batch)
		}
		if err != nil || len(batch) == 0 {
			return nil, err
		}
		before := l.state.Seq()
		if tries > 0 {
			if err := l.adoptEditsAt(ctx, batch[0].Body.Origin, l.placesOf(batch)); err != nil {
				return nil, err
			}
		}
		if l.state.Seq() != before || tries > 0 && slices.ContainsFunc(batch, l.wouldDisplace) {
			continue
		}
		if err := l.commit(ctx, batch); err != nil {
			return nil, err
		}
		return batch, nil
	}
}

// Append commits an event that does not depend on the state.
func (l *Ledger) Append(ctx context.Context, e events.Event) (events.Event, error) {
	done, err := l.Write(ctx, func(*state.State) ([]events.Event, error) { return []events.Event{e}, nil })
	if err != nil {
		return events.Event{}, err
	}
	return done[0], nil
}

// JournalFailed reports whether err means that only opening the journal again finds out what it holds.
func JournalFailed(err error) bool {
	return errors.Is(err, journal.ErrBroken) || errors.Is(err, events.ErrDamaged)
}

// errClosed counts as a cancellation, so the client asks the next service.
var errClosed = fmt.Errorf("the service is stopping: %w", context.Canceled)

// commit is the only caller of Journal.Append, so nothing reaches the journal unredacted.
func (l *Ledger) commit(ctx context.Context, batch []events.Event) error {
	if l.views.closed {
		return errClosed
	}
	for i := range batch {
		e := &batch[i]
		e.Body.Redacted = slices.Compact(slices.Sorted(slices.Values(append(secrets.Redact(e), e.Body.Redacted...))))
	}
	if err := l.appendAndApply(batch, func() error { return l.journal.Append(ctx, batch) }); err != nil {
		return err
	}
	l.flush(ctx, false)
	return nil
}

// baseOf returns the revision whose history the record of e most likely repeats, or zero. The journal asks during
// a write, so the state stands still.
func (l *Ledger) baseOf(e *events.Event) uint64 {
	m := l.state.Folded(e.Key)
	if e.Key.IsZero() { // a proposal that dedup has yet to match
		m = l.state.At(e.Body.Record.Category, e.Body.Record.Slug(1))
	}
	if m == nil {
		return 0
	}
	return m.Head.Seq
}

// appendAndApply calls store to put a batch into the journal, and then folds it in.
func (l *Ledger) appendAndApply(batch []events.Event, store func() error) error {
	return l.expireOnPanic(func() error {
		if err := store(); err != nil {
			return err
		}
		for _, c := range l.apply(batch) {
			l.views.changed(c)
			l.views.fresh[c.Key] = c.New != nil && (c.Old == nil || c.Old.Head != c.New.Head) || l.views.fresh[c.Key]
		}
		close(l.committed)
		l.committed = make(chan struct{})
		return nil
	})
}

// apply leaves the indexing of a pulled batch to indexPending, since more may follow.
func (l *Ledger) apply(batch []events.Event) (changes []state.Change) {
	l.indexBehind = batch[0].Pulled()
	l.change(func(s *state.State) {
		for i := range batch {
			s.Apply(&batch[i])
			l.agentWrites.apply(&batch[i])
		}
		changes = s.ResolveIDs()
		if !l.indexBehind {
			s.Reindex()
		}
	})
	return changes
}

// change calls f while nobody reads the state. If f panics, the ledger is broken before anyone can.
func (l *Ledger) change(f func(*state.State)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	finished := false
	defer func() {
		if !finished {
			l.broken.Store(true)
		}
	}()
	f(l.state)
	finished = true
}
