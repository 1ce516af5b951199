package capture

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/transcript"
)

// maxParts keeps one stretch from taking more than half of a day's calls by default.
const maxParts = 20

// split cuts a scan into the stretches that a model can read in one call each. Each becomes a request of its
// own, so each is counted against the caps, retried and paid for by itself. Only the last sums up the
// session. Past maxParts they grow, and their excerpts leave turns out. A free drafter takes the scan whole.
func (r *Runner) split(ctx context.Context, s *scan, free bool) ([]events.Stretch, error) {
	// A part ends with the turn that fills it, so room is left for that turn.
	const full = maxExcerpt - maxTurn - turnOverhead
	if free {
		return []events.Stretch{s.Stretch}, nil
	}
	var parts []events.Stretch
	rest, left := s.Stretch, s.size
	for left > maxExcerpt && len(parts) < maxParts-1 {
		size, wanted := 0, max(full, s.size/maxParts)
		p, err := transcript.Read(ctx, r.Hosts.For(s.Client), rest.Transcript, rest.From, rest.To, func(e transcript.Entry) bool {
			size += sizeOf(e)
			return size < wanted
		})
		if err != nil {
			return nil, err
		}
		if p.Offset == rest.To {
			break
		}
		part := withoutSummary(rest)
		part.To, part.Skipped = p.Offset, 0
		parts, rest.From, left = append(parts, part), p.Offset, left-size
	}
	return append(parts, rest), nil
}

func withoutSummary(s events.Stretch) events.Stretch {
	s.Categories = slices.DeleteFunc(slices.Clone(s.Categories), func(c events.Category) bool { return c == events.CategorySessionSummary })
	return s
}

// sizeOf returns the room that an entry takes in an excerpt.
func sizeOf(e transcript.Entry) int {
	if !e.Spoken() {
		return 0
	}
	return turn{text: e.Text}.size()
}
