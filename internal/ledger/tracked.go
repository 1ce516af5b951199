package ledger

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/threeway"
	"daybook/projections/views"
)

// A file that git tracks is written only to carry a change that is the user's to commit. What is committed already
// reaches a worktree through git, so writing it would only dirty another branch, or stand in the way of a pull.

// inGit reports whether git has a say in what a memory's file holds, in the worktree at top.
func (l *Ledger) inGit(top string, m *events.Memory) bool {
	if top == l.project.Root && l.git.now[0].Bare {
		return false
	}
	// A committed memory's folder may be gone with its file, unless the store has since made that category private.
	return l.git.Cursor.Tracks(top, m.Record.Category) || m.Head.Committed && l.project.InGit() && !l.git.Cursor.Share.On()
}

// writeTracked deals with the due views that git has a say in. It returns the keys of those that remain to be written
// into the main worktree, as in a store outside git.
func (l *Ledger) writeTracked(ctx context.Context) (rest []events.Key, failed error) {
	trees := l.openWorktrees()
	defer trees.close()
	plan := viewPlan{Ledger: l}
	for key, shown := range l.views.due {
		m := l.state.Memory(key)
		if m == nil || m.Key != key {
			rest = append(rest, key)
			continue
		}
		home, err := l.homeOfView(ctx, m)
		w, write := trees.at(home), err == nil
		if write && (!w.main || w.Merging || l.inGit(w.Top, m)) {
			write, err = plan.decide(ctx, w, m, shown)
		}
		if write && w.main {
			rest = append(rest, key)
			continue
		}
		if write {
			err = l.writeView(ctx, w.Tree, key)
		}
		if err == nil {
			delete(l.views.due, key)
		}
		failed = cmp.Or(failed, err)
	}
	return rest, failed
}

// homeOfView returns the top of the worktree in which a memory's latest change is to be written.
func (l *Ledger) homeOfView(ctx context.Context, m *events.Memory) (string, error) {
	if len(l.git.now) == 1 || m.Head.Pulled || m.Head.Committed {
		return l.project.Root, nil
	}
	origin, err := l.originOf(ctx, m)
	return l.homeOf(origin, m.Record.Category).Top, err
}

// A viewPlan decides which tracked files are to show their memories, during one piece of work.
type viewPlan struct {
	*Ledger
	waiting map[events.Key]events.Ref // from heldRemovals, on first use
}

// decide reports whether m's view is to be written into w. Where the file holds another version, it may instead put
// the user's latest change into that.
func (p *viewPlan) decide(ctx context.Context, w *worktree, m, shown *events.Memory) (write bool, err error) {
	asked := p.views.fresh[m.Key] && !m.Head.Committed && !m.Head.Pulled && m.Head.By != events.ActorConsumer
	f, decided := p.read(w.Tree, views.PlaceOf(m.Record), shown)
	if asked && decided && !w.Merging && (f.condition == missing || f.condition == outdated) {
		return true, nil // The usual save, which needs no word from git.
	}
	if !decided || f.condition == outdated {
		p.judge(ctx, &f)
	}
	p.settle(ctx, w, &f)
	switch {
	case f.condition == current, f.condition == unmerged:
		p.views.changedFiles = p.views.changedFiles || asked
		return false, nil
	case !p.git.hasRule(), !p.inGit(w.Top, m):
		return true, nil
	case !asked:
		return p.belongs(ctx, w, &f)
	case f.condition != checkedOut:
		return true, nil
	}
	p.views.changedFiles = true
	return false, p.writeOver(w, &f, shown)
}

// writeOver puts the change from shown to the memory into a file that holds another version. Git has that version,
// so nothing is set aside.
func (l *Ledger) writeOver(w *worktree, f *finding, shown *events.Memory) error {
	m := f.memory
	if f.record == nil || shown == nil {
		return w.Write(m)
	}
	mixed := threeway.Transplant(f.record, shown.Record, m.Record)
	switch {
	case m.Head.By == events.ActorFile && len(f.redacted) == 0: // The person has made the change in this very file.
		return nil
	case threeway.Same(mixed, m.Record):
		return w.Write(m)
	}
	l.noteMixed(w, f.Place, mixed.JSON())
	return w.Write(&events.Memory{Record: mixed})
}

// belongs reports whether a file that does not show its memory should, though the user has not just changed that.
func (p *viewPlan) belongs(ctx context.Context, w *worktree, f *finding) (bool, error) {
	m, tip := f.memory, p.git.Cursor.Tip
	atTip := p.git.atTip(w.Position)
	switch f.condition {
	case current, respelled, foreign, unmerged, edited:
		return false, nil
	case checkedOut:
		if !f.known { // It holds what the journal lacks.
			return false, nil
		}
	case outdated, refused, invalid, unread: // Git did not put it there.
		restores := !p.views.fresh[m.Key] && threeway.Same(w.recordIn(ctx, w.Commit, f.Place), m.Record)
		return restores || f.condition == outdated && !m.Head.Committed, nil
	case missing, reverted:
	}
	if m.Cleaned() {
		return atTip, nil
	}
	if threeway.Same(w.recordIn(ctx, w.Commit, f.Place), m.Record) {
		return f.condition == missing, nil
	}
	if p.waiting == nil {
		waiting, err := p.heldRemovals(ctx)
		if err != nil {
			return false, err
		}
		p.waiting = waiting
	}
	untracked := w.files(ctx, w.Commit)[f.Path()] == "" && w.files(ctx, tip)[f.Path()] == ""
	switch _, waits := p.waiting[m.Key]; {
	case waits, m.Head.Pulled, f.condition == missing && m.Head.By == events.ActorFile && !m.Active() && untracked:
		return false, nil
	case m.Head.Committed: // Its removal may have been rejected, and then only the journal has it.
		return m.Active() && untracked && atTip, nil
	case threeway.Same(w.recordIn(ctx, tip, f.Place), m.Record):
		return false, nil
	case m.Head.By == events.ActorConsumer:
		return atTip, nil
	}

	origin, err := p.originOf(ctx, m)
	switch {
	case err != nil || p.homeOf(origin, f.Category).Top != w.Top:
		return false, err
	case isAt(origin, w.Position):
		return true, nil
	}
	return (atTip || untracked) && !w.branchHas(ctx, origin.Branch, m), nil
}

// leavesIndex reports whether the index is git's to keep for now. In a store that commits it, it is written only along
// with a view, and never where it would be in the way of one that git may bring.
func (l *Ledger) leavesIndex(ctx context.Context) bool {
	cursor, main, name := &l.git.Cursor, l.git.now[0], l.indexName()
	switch {
	case !l.git.hasRule() || main.Commit == "" || cursor.Adopted == "":
		return false
	case slices.Contains(cursor.Checkout(main.Top).Entries, name):
		return main.Merging || !l.views.changedFiles
	case len(cursor.Entries) == 0:
		waiting, _ := l.heldRemovals(ctx) // If the journal cannot be read, the index is written as usual.
		return len(waiting) > 0
	}
	return slices.Contains(cursor.Entries, name) && !cursor.Share.On()
}

func (l *Ledger) indexName() string { return cmp.Or(l.sharing.index, views.IndexFile) }
