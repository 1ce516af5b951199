package rank

import (
	"context"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// Nearest returns up to n memories that keep admits and that are about what m is about, the nearest first. One of
// them may be what m reverses, but only a person or a model can tell.
func (r Ranker) Nearest(ctx context.Context, m *events.Memory, n int, keep state.Filter) []Match {
	return r.Retrieve(ctx, queryAbout(m, n, keep)).Matches
}

// Near is Nearest without those that match by chance, which are the nearest when nothing else is on the subject.
func (r Ranker) Near(ctx context.Context, m *events.Memory, n int, keep state.Filter) []Match {
	return aboveChance(r.Retrieve(ctx, queryAbout(m, n, keep)))
}

// NearByWords is Near for a caller who must not wait for the model.
func (r Ranker) NearByWords(ctx context.Context, m *events.Memory, n int, keep state.Filter) []Match {
	q := queryAbout(m, n, keep)
	q.WordsOnly = true
	return aboveChance(r.Retrieve(ctx, q))
}

func aboveChance(found Result) []Match {
	return slices.DeleteFunc(found.Matches, func(match Match) bool { return match.Score < found.Gate.Threshold })
}

func queryAbout(m *events.Memory, n int, keep state.Filter) Query {
	return Query{Text: subject(m.Record), Limit: n, Keep: func(other *events.Memory) bool {
		return other.Key != m.Key && Claims(other) && keep(other)
	}}
}

// Claims reports whether m says that something holds now, so that it can be wrong or be contradicted.
func Claims(m *events.Memory) bool {
	return m.Active() && m.Record.Category != events.CategorySessionSummary && state.Lapsed(m.Record) == ""
}

// subject returns the start of what a record says.
func subject(r *events.Record) string {
	const longest = 600 // characters
	lines := append([]string{r.Title}, r.Topics()...)
	for _, section := range r.Sections() {
		if !section.Fixed {
			lines = append(lines, section.Lines...)
		}
	}
	return plain.Clip(strings.Join(lines, "\n"), longest)
}
