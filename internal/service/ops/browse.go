package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/related"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// A browser pages through the store. It keeps the last past state that it built for a short while,
// because someone who looks at the past asks for the same point with every key that they press.
type browser struct {
	*Server
	past atomic.Pointer[state.State]
}

func (b *browser) browse(ctx context.Context, r api.BrowseRequest) (page api.Browsed, err error) {
	if r.At == (api.Point{}) {
		b.ledger.Read(func(st *state.State) { page = pageOf(st, r) })
		return page, nil
	}
	past, err := b.stateAt(ctx, r.At)
	if err != nil {
		return page, err
	}
	return pageOf(past, r), nil
}

func (b *browser) stateAt(ctx context.Context, at api.Point) (*state.State, error) {
	const keep = 2 * time.Minute
	if past := b.past.Load(); past != nil && at == (api.Point{Seq: past.Seq()}) && !b.erasedFrom(past) {
		return past, nil
	}
	seq, memories, err := b.memoriesAt(ctx, at)
	if err != nil {
		return nil, err
	}
	past := state.Of(seq, memories)
	b.past.Store(past)
	time.AfterFunc(keep, func() {
		if kept := b.past.Load(); kept != nil && kept.Seq() == seq {
			b.past.CompareAndSwap(kept, nil)
		}
	})
	return past, nil
}

// erasedFrom reports whether a memory of past has been erased since, which is all that can change it.
func (b *browser) erasedFrom(past *state.State) bool {
	for m := range past.All() {
		if b.ledger.Memory(m.Key) == nil {
			return true
		}
	}
	return false
}

func (s *Server) staleness(ctx context.Context, r api.StalenessRequest) ([]related.Change, error) {
	m, err := s.ledger.Resolve(r.ID)
	if err != nil || len(m.Record.RelatedFiles) == 0 {
		return []related.Change{}, err
	}
	s.stale.Check(ctx, r.Worktree)
	return append([]related.Change{}, s.stale.Files(r.Worktree, m)...), nil
}

func pageOf(st *state.State, r api.BrowseRequest) api.Browsed {
	const pageSize, snippetLength = 50, 180
	found := matching(st, strings.TrimSpace(r.Query), func(m *events.Memory) bool {
		return r.Tag == "" || slices.Contains(m.Record.Tags, r.Tag)
	})
	page := api.Browsed{Rows: []api.Row{}, PageSize: pageSize, Seq: st.Seq(), Stored: size(st), Tally: tally(found)}
	found = slices.DeleteFunc(found, func(m *events.Memory) bool { return !r.Among.Has(m) })
	page.Total = len(found)
	found = found[min(r.Offset, uint(len(found))):]
	for _, m := range found[:min(pageSize, len(found))] {
		m = secrets.Memory(m) // a snippet could cut a secret beyond recognition
		page.Rows = append(page.Rows, api.Row{
			ID: m.Record.ID, Category: m.Record.Category, Title: m.Record.Title, Status: m.Record.Status,
			Snippet: state.Hit{Memory: m}.Snippet(r.Query, snippetLength),
			Tags:    m.Record.Topics(), Updated: m.Record.UpdatedAt, Revision: m.Revision(), Lapsed: state.Lapsed(m.Record),
		})
	}
	return page
}

// matching returns what search ranks and then, latest first, the memories that merely have the query
// in their title or id. So a word finds something while it is half typed, and no query finds all. A ranked memory
// that was superseded comes after the one that stands for it.
func matching(st *state.State, query string, keep state.Filter) []*events.Memory {
	var found []*events.Memory
	ranked := map[events.Key]bool{}
	for _, hit := range st.Search(query, size(st), keep) {
		for _, m := range []*events.Memory{st.Current(hit.Memory), hit.Memory} {
			if m != nil && keep(m) && !ranked[m.Key] {
				found, ranked[m.Key] = append(found, m), true
			}
		}
	}
	query = strings.ToLower(query)
	for m := range st.All() {
		if keep(m) && !ranked[m.Key] && (strings.Contains(m.Record.ID, query) || strings.Contains(strings.ToLower(m.Record.Title), query)) {
			found = append(found, m)
		}
	}
	slices.SortFunc(found[len(ranked):], func(a, b *events.Memory) int {
		return cmp.Or(cmp.Compare(b.Record.UpdatedAt, a.Record.UpdatedAt), cmp.Compare(b.Head.Seq, a.Head.Seq))
	})
	return found
}

func size(st *state.State) (n int) {
	for range st.All() {
		n++
	}
	return n
}

func tally(memories []*events.Memory) map[events.Status]map[events.Category]int {
	counts := map[events.Status]map[events.Category]int{events.StatusActive: {}, events.StatusRetired: {}, events.StatusArchived: {}}
	for _, m := range memories {
		counts[m.Record.Status][m.Record.Category]++
	}
	return counts
}
