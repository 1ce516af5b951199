package recall

import (
	"context"

	"daybook/internal/ledger"
	"daybook/projections/state"
)

// A Retriever finds the memories that fit a text. It is never called with the ledger's write lock
// held, so it may take its time, up to the context's deadline.
type Retriever interface {
	Retrieve(ctx context.Context, q Query) Result
}

// A Query asks for active memories.
type Query struct {
	Text    string
	Limit   int
	Keep    state.Filter
	Lenient bool // also return weak matches, for a judge to choose from
}

// A Result is the memories that fit a query, best first.
type Result struct {
	Hits []state.Hit
	Fits bool // a query that is not lenient would have had hits too
}

// Words is the Retriever that compares words.
type Words struct{ Ledger *ledger.Ledger }

// Retrieve implements Retriever.
func (w Words) Retrieve(_ context.Context, q Query) (r Result) {
	w.Ledger.Read(func(s *state.State) {
		if q.Lenient {
			r.Hits, r.Fits = s.Shortlist(q.Text, q.Limit, q.Keep)
			return
		}
		r.Hits = s.Recall(q.Text, q.Limit, q.Keep)
		r.Fits = len(r.Hits) > 0
	})
	return r
}
