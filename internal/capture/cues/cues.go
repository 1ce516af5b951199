// Package cues asks a model for the cues that memories lack, many memories to a call. It also has the model find the
// memories that contradict each other.
//
// It never decides whether a model may be called: capture hands it the means to ask, when it may. A failure
// costs only the cues. Each attempt is noted on disk before it is made, so no crash can repeat a call without
// bound, and an answer that is paid for is kept until the journal takes it.
package cues

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"daybook/events"
	"daybook/internal/capture"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/model"
	"daybook/internal/recall/rank"
	"daybook/journal"
	"daybook/projections/state"
)

// syncTimeout bounds the wait for a team's server, since capture has to wait as well.
const syncTimeout = 5 * time.Second

// Options are what a Writer works with. All are required.
type Options struct {
	Ledger   *ledger.Ledger
	Journal  *journal.Journal
	Dir      string // the journal directory
	Config   *config.Files
	Log      *slog.Logger
	Retained *Retained
	Ranker   rank.Ranker
	// Sync takes in what the team has written. Without a team it does nothing.
	Sync func(context.Context) error
}

// Retained is what a Writer leaves to the next one when the service opens its journal again. The zero value
// is ready to use.
type Retained struct {
	unrecorded atomic.Pointer[result] // the journal has yet to take it
}

// A Writer gets cues for the memories of one project. Only one goroutine may call Work.
type Writer struct {
	Options

	calling atomic.Bool

	mu       sync.Mutex // is never held during a call
	schedule schedule
}

// New returns a Writer that goes on where the last one stopped.
func New(o Options) *Writer { return &Writer{Options: o, schedule: readSchedule(o.Dir)} }

// Work is a capture.IdleWork. It makes at most one call, for the memories that are due. It reports whether more may be due.
func (w *Writer) Work(ctx context.Context, ask capture.AskFunc) (more bool) {
	more, err := w.work(ctx, ask)
	if err != nil && ctx.Err() == nil {
		w.Log.Error("cues could not be written", "error", err)
	}
	return more && err == nil
}

// Busy reports whether an answer that was paid for is only in memory, and would be lost with the process.
func (w *Writer) Busy() bool { return w.Retained.unrecorded.Load() != nil }

func (w *Writer) work(ctx context.Context, ask capture.AskFunc) (more bool, err error) {
	if w.Retained.unrecorded.Load() != nil {
		return true, w.record(ctx)
	}
	if !w.Config.Load().Capture.Cues {
		return false, nil
	}
	batch, err := w.nextBatch(true)
	if err != nil {
		return false, err
	}
	if len(batch) == 0 {
		return w.check(ctx, ask)
	}
	// A teammate may have paid for these already. While that is unknown, their memories are left to them.
	syncCtx, cancel := context.WithTimeout(ctx, syncTimeout)
	inStep := w.Sync(syncCtx) == nil
	cancel()
	if batch, err = w.nextBatch(inStep); len(batch) == 0 || err != nil || ctx.Err() != nil {
		return false, err
	}

	w.calling.Store(true)
	defer w.calling.Store(false)
	before := w.currentSchedule()
	nearest := w.neighboursOf(ctx, batch, &before)
	if err := w.reschedule(func(s *schedule) { s.noteAttempt(batch, clock.Now()) }); err != nil {
		return false, err
	}
	return w.conclude(ctx, consult(ctx, ask, instructions, batch, nearest), before)
}

// conclude records the result of a call. before is the schedule as it was until then.
func (w *Writer) conclude(ctx context.Context, r result, before schedule) (more bool, err error) {
	if errors.Is(r.err, model.ErrSpent) { // another project took the last call, so this was no attempt
		return false, w.reschedule(func(s *schedule) { *s = before })
	}
	w.Retained.unrecorded.Store(&r)
	return true, w.record(ctx)
}

// nextBatch returns the memories for the next call, with or without those that a teammate wrote.
func (w *Writer) nextBatch(withPulled bool) (batch []*events.Memory, err error) {
	lacking, now := w.lacking(), clock.Now()
	err = w.reschedule(func(s *schedule) {
		s.advance(lacking, now)
		batch = s.batch(lacking, now, withPulled)
	})
	return batch, err
}

// lacking returns the memories that should have cues for what they say, and have none. A memory that is not
// active, or whose category is switched off, is not recalled. A session summary is rewritten at each capture, and is recalled for being recent.
func (w *Writer) lacking() (memories []*events.Memory) {
	enabled := w.enabled()
	w.Ledger.Read(func(s *state.State) {
		for m := range s.All() {
			if !m.Cued && m.Active() && enabled(m) && m.Record.Category != events.CategorySessionSummary {
				memories = append(memories, m)
			}
		}
	})
	return memories
}

// enabled admits the memories whose category is switched on.
func (w *Writer) enabled() state.Filter {
	categories := w.Config.Load().Categories
	return func(m *events.Memory) bool { return categories[m.Record.Category].Enabled }
}

func (w *Writer) currentSchedule() schedule {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.schedule.clone()
}

// reschedule changes the schedule. The change holds only if it could be stored.
func (w *Writer) reschedule(change func(*schedule)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	next := w.schedule.clone()
	change(&next)
	if next.equal(&w.schedule) {
		return nil
	}
	if err := next.write(w.Dir); err != nil {
		return err
	}
	w.schedule = next
	return nil
}

// Retry makes every memory due again that a failure has put off.
func (w *Writer) Retry() error {
	return w.reschedule(func(s *schedule) { *s = schedule{Team: s.Team, Checked: s.Checked} })
}
