package ops

import (
	"cmp"
	"context"
	"math"
	"slices"

	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/internal/recall"
	"daybook/internal/recall/rank"
	"daybook/internal/secrets"
	"daybook/projections/search"
	"daybook/projections/state"
)

func (s *Server) search(ctx context.Context, r api.SearchRequest) ([]api.SearchResult, error) {
	found := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: r.Limit, Keep: r.Among.Has, Folder: r.Folder})
	results := make([]api.SearchResult, len(found.Matches))
	unmerged := s.branches.Unmerged(ctx, r.Branch)
	for i, m := range found.Matches {
		results[i] = s.searchResult(m, found.Text, unmerged(m.Memory))
	}
	return results, nil
}

func (s *Server) searchResult(m rank.Match, query, unmerged string) api.SearchResult {
	const snippetLength = 150
	stored := m.Memory
	m.Memory = secrets.Memory(stored) // before a snippet cuts one in half
	result := api.SearchResult{
		ID: m.Record.ID, Category: m.Record.Category, Title: m.Record.Title, Status: m.Record.Status,
		Score: math.Round(m.Score*1000) / 1000, Snippet: state.Hit{Memory: m.Memory}.Snippet(query, snippetLength), Lapsed: state.Lapsed(m.Record),
		Created: m.Record.CreatedAt, Unmerged: unmerged,
	}
	if state.Expired(m.Record, clock.Now()) {
		result.Lapsed = "expired"
	}
	s.ledger.Read(func(st *state.State) { result.Supersedes = supersessions(st.Replaced(stored)) })
	return result
}

func (s *Server) explain(ctx context.Context, r api.SearchRequest) (api.Explanation, error) {
	cfg := s.config.Load()
	found := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: r.Limit, Keep: r.Among.Has, Folder: r.Folder})
	asPrompt := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: cfg.Retrieval.MaxInject + r.Limit, Keep: recall.Filter(cfg), Folder: r.Folder})
	recalled := recall.Recallable(asPrompt, cfg.Retrieval.MaxInject)

	result := api.Explanation{Results: []api.ExplainedResult{}, Gate: describeGate(asPrompt)}
	if found.Text != r.Query {
		result.Corrected = found.Text
	}
	if found.NoMeaning != nil {
		result.NoMeaning = found.NoMeaning.Error()
	}
	s.ledger.Read(func(st *state.State) {
		words := st.Explain(found.Text, nil)
		result.Passage, result.Terms = words.Passage, words.Terms
	})
	unmerged := s.branches.Unmerged(ctx, r.Branch)
	for _, m := range found.Matches {
		result.Results = append(result.Results, api.ExplainedResult{
			SearchResult: s.searchResult(m, found.Text, unmerged(m.Memory)), Words: m.Words, Meaning: m.Meaning,
			Matches: s.contributions(m, found.Text), Gate: result.Gate,
			Recalled: slices.ContainsFunc(recalled, func(other rank.Match) bool { return other.Key == m.Key }),
		})
	}
	return result, nil
}

// contributions shares a match's score out among its words and its meaning.
func (s *Server) contributions(m rank.Match, query string) []search.Contribution {
	var byWords []search.Breakdown
	s.ledger.Read(func(st *state.State) {
		byWords = st.Explain(query, []state.Hit{{Memory: cmp.Or(m.Through, m.Memory)}}).Documents
	})
	parts := []search.Contribution{}
	if m.Words > 0 && len(byWords) > 0 {
		for _, c := range byWords[0].Contributions {
			parts = append(parts, search.Contribution{Term: c.Term, Score: m.Words * c.Score / byWords[0].Score})
		}
	}
	if m.Meaning != 0 {
		parts = append(parts, search.Contribution{Term: api.MeaningTerm, Score: m.Meaning})
	}
	return parts
}

func describeGate(found rank.Result) search.Gate {
	g := search.Gate{Value: found.Gate.Margin, Threshold: found.Gate.Threshold, Open: found.Gate.Open()}
	switch {
	case g.Open:
		g.Reason = "the best memory matches enough of the prompt"
	case len(found.Matches) == 0:
		g.Reason = "no active memory has any of the prompt's words, or is near it in meaning"
	default:
		g.Reason = "the best memory matches too little of the prompt, or no better than many others"
	}
	return g
}

func (s *Server) meaningStatus() api.MeaningStatus {
	v := s.vectors.Status()
	status := api.MeaningStatus{Vectors: v.Vectors, Pending: v.Pending, Late: v.Late}
	if v.Err != nil {
		status.Error = v.Err.Error()
	}
	return status
}
