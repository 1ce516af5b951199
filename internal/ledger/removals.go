package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/ledger/threeway"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// adoptRemovals retires the memories whose files were removed in git, or proposes that for review if they are many.
func (l *Ledger) adoptRemovals(ctx context.Context, next *gitlog.Cursor, removals []committed) error {
	retiring, err := l.toRetire(ctx, next, removals)
	if err != nil || len(retiring) == 0 {
		return err
	}
	doubt := l.doubtAbout(ctx, next, retiring)
	batch := make([]events.Event, len(retiring))
	for i := range retiring {
		c := &retiring[i]
		cmd, m := l.commandOf(c), l.state.At(c.Category, c.Slug)
		if doubt != "" {
			batch[i] = cmd.Offer(events.Draft{Target: m.Key, Proposal: events.Proposal{Retire: true, Revision: m.Revision(), Doubt: doubt}})
		} else {
			batch[i], _ = cmd.Move(m, events.MemoryRetired) // It is active.
			batch[i].Lamport = m.Head.Lamport + 1           // as for any adoption
		}
	}
	if err := l.commit(ctx, batch); err != nil || doubt == "" {
		return err
	}
	l.notices.Post(fmt.Sprintf(`Nothing was retired yet, since %s. "daybook review" lists the memories, to accept or reject that.`, doubt))
	return nil
}

// toRetire returns the removals that end an active memory.
func (l *Ledger) toRetire(ctx context.Context, next *gitlog.Cursor, removals []committed) (retiring []committed, _ error) {
	if len(removals) == 0 {
		return nil, nil
	}
	waiting, err := l.heldRemovals(ctx)
	if err != nil {
		return nil, err
	}
	trees := l.openWorktrees()
	defer trees.close()
	git, taken := &trees.main().git, map[events.Key]bool{}
	for i := range removals {
		c := &removals[i]
		m := l.state.At(c.Category, c.Slug)
		if m == nil || !m.Active() || taken[m.Key] || waiting[m.Key] != (events.Ref{}) || checkRevisable(m) != nil {
			continue
		}
		// To stop tracking a file is not to remove it.
		if next.Share.On() && !next.Share.Tracks(c.Category) || trees.at(c.Top).hasUntracked(ctx, c.Place) {
			continue
		}
		if c.Kind != gitlog.Replaced && !heldMemory(l.versionsOf(ctx, git, c, m), m) {
			continue
		}
		outcome, err := l.outcomeOf(ctx, git, c, m)
		if err != nil {
			return nil, err
		}
		if outcome.Record != nil && outcome.Record.Status != events.StatusActive {
			retiring, taken[m.Key] = append(retiring, *c), true
		}
	}
	return retiring, nil
}

// adoptResolvedRemovals retires the memories whose files the user has removed to resolve a conflict.
func (l *Ledger) adoptResolvedRemovals(ctx context.Context, w *worktree) error {
	if !w.Merging || !l.git.hasRule() {
		return nil
	}
	cmd := l.As(events.Actor{Kind: events.ActorFile})
	cmd.Origin, cmd.Rule, cmd.Reason = w.origin(), ruleAdopted, "a conflict was resolved by removing the file"
	var batch []events.Event
	index := w.index(ctx)
	for _, path := range slices.Sorted(maps.Keys(index.Resolved)) {
		place, _ := placeAt(path)
		m := l.state.At(place.Category, place.Slug)
		if m == nil || index.Staged[path] != "" || index.Unmerged[path] || fileAt(w.Top, place) != nil || checkRevisable(m) != nil {
			continue
		}
		if e, err := cmd.Move(m, events.MemoryRetired); err == nil {
			batch = append(batch, e)
		}
	}
	if len(batch) == 0 {
		return nil
	}
	err := l.commit(ctx, batch)
	for _, e := range batch { // The views are paused, and these are not to come back.
		delete(l.views.due, e.Key)
	}
	return err
}

// heldMemory reports whether a removed file was m's, and not that of another memory with its id.
func heldMemory(versions []*events.Record, m *events.Memory) bool {
	last := versions[len(versions)-1]
	return last != nil && (last.CreatedAt == "" || last.CreatedAt == m.Record.CreatedAt)
}

// doubtAbout returns why removals have to wait for review, or "".
func (l *Ledger) doubtAbout(ctx context.Context, next *gitlog.Cursor, removals []committed) string {
	last := removals[len(removals)-1]
	commit := next.Tip
	if last.Top != "" {
		commit = last.Commit.ID
	}
	files, _ := gitcat.Repo{Dir: l.project.Root}.Files(ctx, commit, project.MemoryDir) // A failure leaves none, which errs on the safe side.
	left := 0
	for path := range files {
		if _, ok := placeAt(path); ok {
			left++
		}
	}
	if !threeway.NeedsReview(len(removals), left, len(files) == 0) {
		return ""
	}
	what := "the files of " + plain.Count(len(removals), "memory", "memories")
	if slices.ContainsFunc(removals, func(c committed) bool { return c.Commit.ID != last.Commit.ID }) {
		return "several commits removed " + what
	}
	return fmt.Sprintf("commit %.7s removed %s", last.Commit.ID, what)
}

// heldRemovals returns the memories whose removal waits for review, each with the event that held it.
func (l *Ledger) heldRemovals(ctx context.Context) (map[events.Key]events.Ref, error) {
	waiting := map[events.Key]events.Ref{}
	for _, held := range l.state.Held() {
		e, err := l.journal.Get(ctx, held.Ref.Seq)
		if err != nil {
			return nil, err
		}
		if e.Body.Origin.Committed {
			waiting[e.Key] = held.Ref
		}
	}
	return waiting, nil
}

// withdrawRemoval returns the event, if any, that ends the review of a removal because the file is back.
func (l *Ledger) withdrawRemoval(waiting map[events.Key]events.Ref, c *committed) []events.Event {
	m := l.state.At(c.Category, c.Slug)
	if m == nil || waiting[m.Key] == (events.Ref{}) {
		return nil
	}
	cmd := l.commandOf(c)
	cmd.Cause, cmd.Reason = waiting[m.Key], "the file is back"
	e := cmd.Event(events.MemoryRejected)
	e.Key = m.Key
	return []events.Event{e}
}
