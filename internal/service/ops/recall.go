package ops

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

func (s *Server) recalled(ctx context.Context, r api.RecalledRequest) ([]api.Recall, error) {
	return s.recaller.Recalled(ctx, r)
}

// lint lists the stale memories of a worktree as it is now, and the pairs that are much alike.
func (s *Server) lint(ctx context.Context, r api.LintRequest) (api.LintResult, error) {
	const task, partners = "Comparing memories", 3
	s.stale.Check(ctx, r.Worktree)
	// Summaries are alike by nature, and a memory that says it has lapsed misleads nobody.
	current := func(m *events.Memory) bool {
		return m.Active() && m.Record.Category != events.CategorySessionSummary && state.Lapsed(m.Record) == ""
	}
	var memories []*events.Memory
	s.ledger.Read(func(st *state.State) { memories = st.Sorted(current) })
	defer s.progress(task, 0, 0)

	result := api.LintResult{Stale: []api.StaleMemory{}, Similar: []api.SimilarPair{}}
	paired := map[[2]events.Key]bool{}
	for i, m := range memories {
		s.progress(task, i, len(memories))
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		if files := s.stale.Files(r.Worktree, m); len(files) > 0 {
			result.Stale = append(result.Stale, api.StaleMemory{Named: api.Name(m.Record), Files: files})
		}
		var alike []state.Hit
		s.ledger.Read(func(st *state.State) { // once for each, so that writes go on meanwhile
			alike = st.Similar(m.Record, partners, func(other *events.Memory) bool { return other.Key != m.Key && current(other) })
		})
		for _, other := range alike {
			paired[[2]events.Key{m.Key, other.Key}] = true
			if !paired[[2]events.Key{other.Key, m.Key}] {
				result.Similar = append(result.Similar, api.SimilarPair{Memories: [2]api.Named{api.Name(m.Record), api.Name(other.Record)}, Score: other.Score})
			}
		}
	}
	slices.SortStableFunc(result.Similar, func(a, b api.SimilarPair) int { return cmp.Compare(b.Score, a.Score) })
	return result, nil
}
