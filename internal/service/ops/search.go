package ops

import (
	"context"
	"math"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/recall"
	"daybook/internal/recall/rank"
	"daybook/internal/secrets"
	"daybook/projections/search"
	"daybook/projections/state"
)

func (s *Server) search(ctx context.Context, r api.SearchRequest) ([]api.SearchResult, error) {
	found := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: r.Limit, Keep: r.Among.Has})
	results := make([]api.SearchResult, len(found.Matches))
	for i, m := range found.Matches {
		results[i] = searchResult(m, found.Text)
	}
	return results, nil
}

func searchResult(m rank.Match, query string) api.SearchResult {
	const snippetLength = 150
	m.Memory = secrets.Memory(m.Memory) // before a snippet cuts one in half
	return api.SearchResult{
		ID: m.Record.ID, Category: m.Record.Category, Title: m.Record.Title, Status: m.Record.Status,
		Score: math.Round(m.Score*1000) / 1000, Snippet: state.Hit{Memory: m.Memory}.Snippet(query, snippetLength), Lapsed: state.Lapsed(m.Record),
		Created: m.Record.CreatedAt,
	}
}

func (s *Server) explain(ctx context.Context, r api.SearchRequest) (api.Explanation, error) {
	cfg := s.config.Load()
	found := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: r.Limit, Keep: r.Among.Has})
	asPrompt := s.ranker.Retrieve(ctx, rank.Query{Text: r.Query, Limit: cfg.Retrieval.MaxInject + r.Limit, Keep: func(m *events.Memory) bool {
		return m.Active() && cfg.Recalls(m)
	}})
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
	for _, m := range found.Matches {
		result.Results = append(result.Results, api.ExplainedResult{
			SearchResult: searchResult(m, found.Text), Words: m.Words, Meaning: m.Meaning,
			Matches: s.contributions(m, found.Text), Gate: result.Gate,
			Recalled: slices.ContainsFunc(recalled, func(other rank.Match) bool { return other.Key == m.Key }),
		})
	}
	return result, nil
}

// contributions shares a match's score out among its words and its meaning.
func (s *Server) contributions(m rank.Match, query string) []search.Contribution {
	var byWords []search.Breakdown
	s.ledger.Read(func(st *state.State) { byWords = st.Explain(query, []state.Hit{{Memory: m.Memory}}).Documents })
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
