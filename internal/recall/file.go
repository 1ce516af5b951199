package recall

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"daybook/events"
	"daybook/internal/recall/injected"
	"daybook/projections/state"
)

// forFile offers the memories about the files that the agent has read or written, the closest first.
func (r *Recaller) forFile(_ context.Context, o occasion) offer {
	const maxFiles = 32
	var hits []state.Hit
	for _, file := range o.Files[:min(len(o.Files), maxFiles)] {
		hits = append(hits, r.covering(o, file)...)
	}
	categories := events.Categories()
	slices.SortFunc(hits, func(a, b state.Hit) int {
		return cmp.Or(
			cmp.Compare(item{Memory: a.Memory}.scope(), item{Memory: b.Memory}.scope()), // the project's first
			cmp.Compare(b.Score, a.Score),
			slices.Index(categories, a.Record.Category)-slices.Index(categories, b.Record.Category),
			newestFirst(a.Memory, b.Memory))
	})
	found := offer{intro: "Saved notes on the file that you just used", limit: o.cfg.Retrieval.MaxInject}
	seen := map[events.Key]bool{}
	for _, hit := range hits {
		if !seen[hit.Key] {
			found.items = append(found.items, item{Memory: hit.Memory, score: hit.Score, form: injected.Full})
		}
		seen[hit.Key] = true
	}
	return found
}

// covering returns the memories about one file.
func (r *Recaller) covering(o occasion, file string) (hits []state.Hit) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(o.Cwd, file)
	}
	path, ok := r.inWorktree(filepath.Clean(file))
	if !ok {
		return nil
	}
	r.readBoth(func(s *state.State) {
		hits = append(hits, s.Covering(Filter(o.cfg), filepath.ToSlash(path), filepath.ToSlash(filepath.Join(r.project.Root, path)))...)
	})
	return hits
}

// inWorktree returns a file's path from the top of whichever of the project's worktrees holds it.
// It looks past a submodule, which is a project of its own.
func (r *Recaller) inWorktree(file string) (string, bool) {
	below := filepath.Base(file)
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if p, ok := r.within(dir); ok {
			folder, err := filepath.Rel(p.Worktree, p.Launch)
			return filepath.Join(folder, below), err == nil
		}
		below = filepath.Join(filepath.Base(dir), below)
	}
	return "", false
}
