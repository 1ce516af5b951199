package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/ledger/erasure"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
	"daybook/projections/views"
)

// Erasing says what to erase: the memory or event called ID, or every cleaned memory.
type Erasing struct {
	Request events.ID
	ID      string
	Cleaned bool
	DryRun  bool

	pending bool // the memories that teammates have erased
}

// Erased is what an erasure covers.
type Erased struct {
	Memories  []string
	Events    int
	Mentions  []string // other memories that name an erased one, and stay as they are
	OwnCopies []string // people's own files that may show an erased memory, and stay as they are
	Committed bool     // the ledger has expired
}

// Erase removes text from the files and commits the events that remove it from the journal. The ledger
// then expires: the text leaves the journal when that is next opened, and memory with this ledger.
//
// The files go first. Their names are part of what is erased, so nothing could find them after a
// crash, while a view that is gone too early is only drift.
func (l *Ledger) Erase(ctx context.Context, cmd events.Command, r Erasing) (done Erased, err error) {
	l.journal.SyncBackup(ctx)
	if _, err := l.journal.Backup(); err != nil {
		return done, fmt.Errorf("nothing was erased, since the continuous backup cannot be written: %w", err)
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	if seq, again := l.state.Outcome(r.Request); again {
		e, err := l.journal.Get(ctx, seq)
		if e.Body.Erasure != nil {
			done.Events = len(e.Body.Erasure.Events)
		}
		return done, err
	}
	if l.views.closed {
		return done, context.Canceled
	}
	memories, event, err := l.targets(r)
	if err != nil {
		return done, err
	}
	for _, m := range memories {
		done.Memories = append(done.Memories, secrets.ID(m.Record.ID, m.Record.Title))
		for _, twin := range l.state.Twins(m) {
			memories = append(memories, twin.Called(m.Record.ID))
		}
	}
	var strays []events.Key
	if r.pending {
		strays = l.state.PendingCueErasures()
	}
	plan, err := erasure.Trace(l.events(ctx, 1, l.state.Seq()), memories, event, strays...)
	if err != nil {
		return done, err
	}
	batch := plan.Events(cmd)
	done.Events, done.Mentions = plan.Len(), plan.Mentions(l.state.All())
	if r.DryRun || len(batch) == 0 {
		return done, nil
	}

	batch[0].ID = r.Request
	if r.pending { // the teammate's event has said which place is erased, and has reached the team
		for i := range batch {
			batch[i].Body.Erasure.Place, batch[i].Body.Category = events.Key{}, ""
		}
	}
	if err = errors.Join(l.scrub(plan, memories), l.scrubOutside()); err == nil {
		err = l.commitWithoutViews(ctx, batch)
	}
	if err != nil {
		for _, m := range memories {
			l.views.rewrite(m)
		}
		return done, err
	}
	done.OwnCopies = l.ownCopies(viewsOf(memories))
	l.expire()
	done.Committed = true
	return done, nil
}

func (l *Ledger) commitWithoutViews(ctx context.Context, batch []events.Event) error {
	l.views.paused = true
	defer func() { l.views.paused = false }()
	return l.commit(ctx, batch)
}

// ErasePending erases the text of the memories that teammates have erased, and returns their number.
func (l *Ledger) ErasePending(ctx context.Context) (int, error) {
	var pending int
	l.Read(func(s *state.State) { pending = len(s.PendingErasures()) + len(s.PendingCueErasures()) })
	if pending == 0 {
		return 0, nil
	}
	cmd := l.As(events.Actor{Kind: events.ActorConsumer, Name: "sync"})
	done, err := l.Erase(ctx, cmd, Erasing{Request: events.ID(ulid.Make()), pending: true})
	if !done.Committed {
		return 0, err
	}
	l.notices.Post(fmt.Sprintf(`Your team erased %s. "daybook audit --type erased" shows who did.`, plain.Count(pending, "memory", "memories")))
	return pending, err
}

func (l *Ledger) targets(r Erasing) ([]*events.Memory, events.ID, error) {
	if r.Cleaned {
		return l.state.Sorted((*events.Memory).Cleaned), events.ID{}, nil
	}
	if r.pending {
		return l.state.PendingErasures(), events.ID{}, nil
	}
	m, err := resolveExact(l.state, r.ID)
	if !errors.Is(err, state.ErrNotFound) {
		return []*events.Memory{m}, events.ID{}, err
	}
	if id, notID := events.ParseID(r.ID); notID == nil && !id.IsZero() {
		return nil, id, nil
	}
	if seq, notSeq := strconv.ParseUint(r.ID, 10, 64); notSeq == nil {
		err = fmt.Errorf(`a draft is erased by its event's id, which "daybook audit --since %d --until %[1]d --json" shows`, seq)
	}
	return nil, events.ID{}, err
}

func viewsOf(memories []*events.Memory) (places []views.Place) {
	for _, m := range memories {
		places = append(places, views.PlaceOf(m.Record))
	}
	return places
}

func (l *Ledger) scrub(plan *erasure.Plan, memories []*events.Memory) error {
	tree := views.Open(l.project.Root)
	defer tree.Close()
	err := tree.Purge(viewsOf(memories), plan.Quarantined)
	if len(memories) > 0 {
		others := slices.DeleteFunc(slices.Collect(l.state.All()), func(m *events.Memory) bool { return plan.Covers(m.Key) })
		err = errors.Join(err, l.replaceIndex(views.NewIndex(slices.Values(others)).Bytes()))
	}
	for _, m := range memories {
		err = errors.Join(err, l.project.RemoveEdits(m.Record.ID, secrets.ID(m.Record.ID, m.Record.Title)))
	}
	cache := filepath.Join(l.project.JournalDir, cacheDir)
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if path := filepath.Join(cache, entry.Name()); path != l.cursorPath() {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	l.saved = saved{}
	if err = errors.Join(err, l.notices.Drop(plan.Names)); err != nil {
		return fmt.Errorf("nothing was erased from the journal: %w", err)
	}
	return nil
}

var errErasedCopy = errors.New("it is a copy of an erased memory; delete it")
