package ops

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/recall/rank"
	"daybook/projections/state"
)

// lint lists the memories that deserve another look, with their files as they are now in a worktree.
func (s *Server) lint(ctx context.Context, r api.LintRequest) (result api.LintResult, err error) {
	s.stale.Check(ctx, r.Worktree)
	var memories []*events.Memory
	s.ledger.Read(func(st *state.State) {
		memories = st.Sorted(rank.Claims)
		result.Contradictions, result.Circular = contradictions(st, memories), circular(st)
	})
	result.Stale, result.Expiries = []api.StaleMemory{}, []api.Expiry{}
	for _, m := range memories {
		if files := s.stale.Files(r.Worktree, m); len(files) > 0 {
			result.Stale = append(result.Stale, api.StaleMemory{Named: api.Name(m.Record), Files: files})
		}
		if problem := expiryProblem(m.Record); problem != "" {
			result.Expiries = append(result.Expiries, api.Expiry{Named: api.Name(m.Record), Problem: problem})
		}
	}
	result.Unconfirmed, result.NeverRecalled = s.recaller.Usage(ctx, memories)
	result.Similar, err = s.similarPairs(ctx, memories)
	return result, err
}

// contradictions returns the pairs that a model has disputed, and that nobody has settled.
func contradictions(st *state.State, memories []*events.Memory) []api.Contradiction {
	found := []api.Contradiction{}
	for _, m := range memories {
		for _, mark := range m.Marked(events.MemoryDisputed) {
			newer := st.Memory(mark.Other)
			if newer == nil || !rank.Claims(newer) || !isOlder(m, newer) {
				continue
			}
			pair := api.Contradiction{Older: api.Name(m.Record), Newer: api.Name(newer.Record)}
			if events.Paired(events.MemoryDisputed, m, newer) && !events.Paired(events.MemoryKept, m, newer) && !slices.Contains(found, pair) {
				found = append(found, pair)
			}
		}
	}
	return found
}

// circular returns the memories whose successors lead back to them, so that none of them is active. That happens
// when two people at once supersede each other's choice.
func circular(st *state.State) []api.Named {
	leadsBack := func(m *events.Memory) bool {
		seen := map[events.Key]bool{}
		for next := st.Successor(m); next != nil && !seen[next.Key]; next = st.Successor(next) {
			seen[next.Key] = true
		}
		return seen[m.Key]
	}
	found := []api.Named{}
	for _, m := range st.Sorted(func(m *events.Memory) bool { return !m.Cleaned() && leadsBack(m) }) {
		found = append(found, api.Name(m.Record))
	}
	return found
}

func isOlder(a, b *events.Memory) bool {
	return cmp.Or(cmp.Compare(a.Since(), b.Since()), cmp.Compare(a.Revisions[0], b.Revisions[0])) < 0
}

// similarPairs returns the pairs that are much alike, the closest first. It leaves out those that are to stay, and
// those that are listed as contradictions.
func (s *Server) similarPairs(ctx context.Context, memories []*events.Memory) ([]api.SimilarPair, error) {
	const task, partners = "Comparing memories", 3
	defer s.progress(task, 0, 0)
	pairs := []api.SimilarPair{}
	paired := map[[2]events.Key]bool{}
	for i, m := range memories {
		s.progress(task, i, len(memories))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var alike []state.Hit
		s.ledger.Read(func(st *state.State) { // once for each, so that writes go on meanwhile
			alike = st.Similar(m.Record, partners, func(other *events.Memory) bool { return other.Key != m.Key && rank.Claims(other) })
		})
		for _, other := range alike {
			paired[[2]events.Key{m.Key, other.Key}] = true
			judged := events.Paired(events.MemoryKept, m, other.Memory) || events.Paired(events.MemoryDisputed, m, other.Memory)
			if !judged && !paired[[2]events.Key{other.Key, m.Key}] {
				pairs = append(pairs, api.SimilarPair{Memories: [2]api.Named{api.Name(m.Record), api.Name(other.Record)}, Score: other.Score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b api.SimilarPair) int { return cmp.Compare(b.Score, a.Score) })
	return pairs, nil
}
