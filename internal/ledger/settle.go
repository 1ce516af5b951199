package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/threeway"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/projections/views"
)

// settle finishes a finding with what git knows: whether the file is in a conflict, whether git put it there, and if a
// person changed it, from what.
func (l *Ledger) settle(ctx context.Context, w *worktree, f *finding) {
	if f.condition <= foreign && !w.Merging || f.condition == unread || errors.Is(f.err, errErasedCopy) {
		return
	}
	tracked := l.git.Cursor.Tracks(w.Top, f.Category)
	switch {
	case f.condition != reverted && (w.Commit == "" || !tracked && !w.Merging):
	case l.git.absent():
		if w.Merging && f.condition == invalid {
			f.condition = unmerged
		}
	case !l.project.InGit() || w.Bare:
		f.adoptRevert()
	default:
		judged := *f
		l.settleByGit(ctx, w, f)
		if w.err != nil && tracked && judged.condition > foreign { // It may be a teammate's branch, so nothing is adopted.
			f.condition, f.err = unread, fmt.Errorf("not adopted, since git cannot say who changed it: %w", w.err)
		} else if w.err != nil {
			*f = judged
		}
	}
}

func (l *Ledger) settleByGit(ctx context.Context, w *worktree, f *finding) {
	index := w.index(ctx)
	if index.Unmerged[f.Path()] {
		f.condition = unmerged
		return
	}
	if f.condition <= foreign {
		return
	}
	staged := sameText(f.data, w.content(ctx, index.Staged[f.Path()]))
	var base []byte
	if l.git.hasRule() {
		base = w.checkedOut(ctx, f.Place)
	}
	untouched := sameText(f.data, base)
	switch {
	case f.record != nil && staged && index.Resolved[f.Path()] && (w.Merging || !untouched):
		l.adoptInstead(f, f.record, "a conflict in the file was resolved")
	case f.condition == reverted && staged && (!untouched || f.memory.Origin == w.origin()):
		// Git has taken the edit away. It may be in a stash, so the user is asked.
	case untouched, w.notes.Mixed[f.placeKey()] == f.contentKey():
		f.condition = checkedOut
	case f.condition == reverted:
		f.adoptRevert()
	case f.condition == edited || errors.Is(f.err, events.ErrStale):
		l.settleEdit(ctx, w, f, base)
	}
}

// settleEdit narrows the edit of a file that did not show its memory, as on a teammate's branch or in an old checkout,
// to the fields that the person changed.
func (l *Ledger) settleEdit(ctx context.Context, w *worktree, f *finding, base []byte) {
	before, _, _ := parseRedacted(base, f.Place)
	if before == nil || f.memory == nil || l.showedMemory(ctx, w, f, before) {
		return
	}
	if !f.memory.Active() && f.record.Status == events.StatusActive {
		f.condition, f.err = refused, events.ErrRevival
		return
	}
	wanted := threeway.Transplant(f.memory.Record, before, f.record)
	if threeway.Same(wanted, f.memory.Record) {
		f.condition = checkedOut
		l.noteMixed(w, f.Place, f.data)
		return
	}
	l.adoptInstead(f, wanted, reasonEdited)
}

// showedMemory reports whether a file showed its memory before it was edited. committed is git's version of it.
func (l *Ledger) showedMemory(ctx context.Context, w *worktree, f *finding, committed *events.Record) bool {
	m := f.memory
	if _, mixed := w.notes.Mixed[f.placeKey()]; mixed {
		return false
	}
	if committed.Matches(m.Record) {
		return true
	}
	// Otherwise only the user's own change on this branch has been written over git's version.
	origin, err := l.originOf(ctx, m)
	if err != nil || m.Head.Committed || m.Head.Pulled || !isAt(origin, w.Position) {
		return false
	}
	known, _ := l.isRevision(ctx, m, committed) // If the journal cannot be read, the narrower adoption is the safer.
	return known
}

// adoptInstead makes a finding adopt r, whatever the file's times and status say.
func (l *Ledger) adoptInstead(f *finding, r *events.Record, reason string) {
	cmd := l.As(events.Actor{Kind: events.ActorFile})
	cmd.Rule, cmd.Reason = ruleAdopted, reason
	f.adoption = cmd.AdoptAsIs(f.memory, r, f.data)
	l.finishAdoption(f, nil)
}

// originOf returns where the revision in force was made.
func (l *Ledger) originOf(ctx context.Context, m *events.Memory) (events.Origin, error) {
	e, err := l.journal.Get(ctx, m.Head.Seq)
	return e.Body.Origin, err
}

func (f *finding) placeKey() events.Key   { return events.PlaceKey(f.Category, f.Slug) }
func (f *finding) contentKey() events.Key { return contentKey(f.data) }

func contentKey(data []byte) events.Key { return events.KeyOf("", string(data), "") }

func (l *Ledger) noteMixed(w *worktree, place views.Place, data []byte) {
	w.notes.Mixed[events.PlaceKey(place.Category, place.Slug)] = contentKey(data)
	l.git.unsaved = true
}

// note remembers that a file is no edit, or forgets what was known of one that shows its memory again.
func (l *Ledger) note(w *worktree, f *finding) {
	switch {
	case f.condition <= respelled && len(w.notes.Mixed) > 0:
		delete(w.notes.Mixed, f.placeKey())
	case f.condition != checkedOut && f.condition != outdated, w.Merging, !l.git.Cursor.Tracks(w.Top, f.Category):
	case w.notes.Passed[f.placeKey()] != f.contentKey():
		w.notes.Passed[f.placeKey()] = f.contentKey()
		l.git.unsaved = true
	}
}

// takesEditBack reports whether a file that shows an earlier revision of its memory has gone back from an edit that
// was adopted from it. A view that is due may just not have been written yet.
func (l *Ledger) takesEditBack(m *events.Memory, found *events.Record) bool {
	_, due := l.views.due[m.Key]
	return m.Head.By == events.ActorFile && !m.Head.Pulled && !due && !found.Matches(m.Record)
}

// adoptRevert treats a file that a person has taken back to an earlier revision as an edit like any other.
func (f *finding) adoptRevert() {
	if f.err == nil {
		f.condition = edited
	}
}

// reportReverts follows a scan of all files. It gives one notice, since a stash can concern many.
func (l *Ledger) reportReverts() {
	var texts []string
	if all := slices.SortedFunc(maps.Values(l.reverted), byPath); len(all) > 0 {
		text := project.MemoryDir + "/" + all[0].String()
		if len(all) > 1 {
			text += fmt.Sprintf(` "daybook status" lists %s like it.`, plain.Count(len(all)-1, "more file", "more files"))
		}
		texts = append(texts, text)
	}
	l.notices.RaiseOnly(revertedFiles, texts)
}

// revertProblem says what became of a file that went back from an adopted edit, and how to have its way.
func revertProblem(f *finding) views.Problem {
	return views.Problem{Path: f.String(), What: fmt.Sprintf(
		`shows an earlier revision, but the memory keeps the later edit. If that is wrong, run "daybook undo %d".`, f.memory.Head.Seq)}
}
