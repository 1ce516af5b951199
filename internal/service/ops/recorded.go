package ops

import (
	"context"
	"time"

	"daybook/internal/activity"
	"daybook/internal/api"
)

// recorded makes an operation leave an entry in the activity log. Its error may quote what was asked
// for, so the entry only says that there was one.
func recorded[Request, Result any](s *Server, op func(context.Context, Request) (Result, error),
	describe func(Request, Result) activity.Entry,
) func(context.Context, Request) (Result, error) {
	return func(ctx context.Context, request Request) (Result, error) {
		started := time.Now()
		result, err := op(ctx, request)
		entry := describe(request, result)
		entry.Millis = time.Since(started).Seconds() * 1000
		if err != nil {
			entry.Detail = "refused"
		}
		s.activity.Record(entry)
		return result, err
	}
}

func saveEntry(r api.SaveRequest, w api.Written) activity.Entry {
	return activity.Entry{Type: "save.complete", Session: r.Caller.Actor.Session, Detail: w.Status, Numbers: map[string]float64{"seq": float64(w.Seq)}}
}

func searchEntry(_ api.SearchRequest, found []api.SearchResult) activity.Entry {
	return activity.Entry{Type: "search.query", Numbers: map[string]float64{"results": float64(len(found))}}
}
