package ledger

import (
	"context"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/threeway"
	"daybook/internal/secrets"
	"daybook/projections/views"
)

// A Branch is how a worktree stands to the default branch. Only Warnings is set unless the memories are committed.
type Branch struct {
	Default   string
	Tip       string
	Name      string          // of the branch that is checked out
	Differing []views.Problem // the files that say something other than their memory, or than the default branch
	Warnings  []string
}

// Branch describes the worktree at top.
func (l *Ledger) Branch(ctx context.Context, top string) (Branch, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.followGit(ctx); err != nil || !l.git.hasRule() || !l.git.Cursor.TracksAny() {
		return Branch{Warnings: l.git.warnings()}, err
	}
	trees := l.openWorktrees()
	defer trees.close()
	_, differing, err := l.compare(ctx, trees, top)
	if err != nil {
		return Branch{}, err
	}
	w, tip := trees.at(top), l.git.Cursor.Tip
	if w.Commit != tip && w.Commit != "" {
		here, there := w.files(ctx, w.Commit), w.files(ctx, tip)
		for _, path := range slices.Concat(slices.Collect(maps.Keys(here)), slices.Collect(maps.Keys(there))) {
			place, ok := placeAt(path)
			if _, listed := differing[place]; ok && !listed && here[path] != there[path] && !l.state.Erased(place.Category, place.Slug) {
				differing[place] = views.Problem{Path: l.shownPath(place), What: "is not as on " + l.git.Cursor.Branch}
			}
		}
	}
	return Branch{l.git.Cursor.Branch, tip, w.Branch, slices.SortedFunc(maps.Values(differing), byPath), l.git.warnings()}, nil
}

// shownPath returns a place's path within the memory folder, without any secret that its memory's id spells.
func (l *Ledger) shownPath(place views.Place) string {
	if m := l.state.At(place.Category, place.Slug); m != nil {
		place = views.PlaceOf(secrets.Record(m.Record))
	}
	return place.String()
}

// compare returns the files of the worktree at top that do not show their memories, in two groups. Those that git
// accounts for only differ. The others have drifted: they are faults, or a replay would write them.
func (l *Ledger) compare(ctx context.Context, trees worktrees, top string) (drift []views.Problem, differing map[views.Place]views.Problem, err error) {
	if err := l.followGit(ctx); err != nil {
		return nil, nil, err
	}
	l.flush(ctx, true)
	w, plan := trees.at(top), viewPlan{Ledger: l}
	differing = map[views.Place]views.Problem{}
	classify := func(found []finding) error {
		for i := range found {
			f := &found[i]
			if f.condition <= respelled || f.condition == foreign {
				continue
			}
			drifted, err := plan.drifted(ctx, w, f)
			switch {
			case err != nil:
				return err
			case drifted:
				drift = append(drift, f.problem())
			case l.differs(w, f):
				differing[f.Place] = f.problem()
			}
		}
		return nil
	}
	strays, err := l.scanFiles(ctx, w, func(*finding) bool { return true }, classify)
	if err != nil {
		return nil, nil, err
	}
	err = classify(l.missingFiles(w))
	return append(drift, strays...), differing, err
}

// drifted reports whether git does not account for a file's difference from its memory.
func (p *viewPlan) drifted(ctx context.Context, w *worktree, f *finding) (bool, error) {
	switch f.condition {
	case unmerged:
		return false, nil
	case checkedOut, missing, outdated:
		if f.memory == nil {
			return f.condition != checkedOut, nil
		}
		if p.git.hasRule() && p.inGit(w.Top, f.memory) {
			return p.belongs(ctx, w, f)
		}
		home, err := p.homeOfView(ctx, f.memory)
		return home == w.Top, err
	default:
		return true, nil
	}
}

// differs reports whether a file that git accounts for would give a reader another memory than the journal does.
func (l *Ledger) differs(w *worktree, f *finding) bool {
	m := f.memory
	if m == nil {
		return f.record == nil || f.record.Status == events.StatusActive
	}
	if f.condition == missing {
		return m.Active() && l.inGit(w.Top, m)
	}
	return !threeway.Same(f.record, m.Record)
}

// missingFiles returns a finding for each memory whose view the worktree lacks.
func (l *Ledger) missingFiles(w *worktree) (found []finding) {
	files, _ := w.List()
	present := make(map[views.Place]bool, len(files))
	for _, f := range files {
		present[f.Place] = true
	}
	for m := range l.state.All() {
		if place := views.PlaceOf(m.Record); !m.Cleaned() && !present[place] {
			found = append(found, finding{Place: place, memory: m, condition: missing})
		}
	}
	return found
}
