package cues

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/capture"
	"daybook/internal/lib/plain"
	"daybook/internal/recall/rank"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// Likeness cannot tell a reversal from a neighbour, so the model that reads a memory for its cues is also shown
// the nearest ones, and judges. What it names only goes to review.

const (
	reversalGuidance = `A <nearest> element lists the memories that are most like one of them, and each of those stands once in an <other> ` +
		`element. If the memory and one of its nearest cannot both be true now, because one reverses or replaces the other, ` +
		`give the id of that one as "reverses". Most memories reverse none: leave it out where both can hold, ` +
		`such as for two rules on one subject.`

	// nearestShown is how many memories the model sees beside each, and longestOther how many characters of them.
	nearestShown, longestOther = 5, 400
)

// neighbours are the nearest memories to each of a batch.
type neighbours [][]*events.Memory

// neighboursOf leaves them out for a memory that has failed in two calls, since one of them may be the cause.
func (w *Writer) neighboursOf(ctx context.Context, batch []*events.Memory, tried *schedule) neighbours {
	enabled := w.enabled()
	all := make(neighbours, len(batch))
	for i, m := range batch {
		if !rank.Claims(m) || tried.attemptsAt(m).Count >= 2 {
			continue
		}
		for _, near := range w.Ranker.Nearest(ctx, m, nearestShown, enabled) {
			all[i] = append(all[i], near.Memory)
		}
	}
	return all
}

// String returns their part of the prompt.
func (all neighbours) String() string {
	var lists, others strings.Builder
	described := map[events.Key]bool{}
	for i, nearest := range all {
		var names []string
		for _, m := range nearest {
			name := secrets.Record(m.Record).Name()
			names = append(names, name)
			if !described[m.Key] {
				fmt.Fprintf(&others, "<other id=%q>%s</other>\n", name, plain.Clip(capture.Describe(m.Record), longestOther))
			}
			described[m.Key] = true
		}
		if len(names) > 0 {
			fmt.Fprintf(&lists, "<nearest to=\"%d\">%s</nearest>\n", i+1, strings.Join(names, ", "))
		}
	}
	return lists.String() + others.String()
}

// named returns the memory with an id, or nil if the model was not shown it.
func (all neighbours) named(id string) *events.Memory {
	for _, m := range slices.Concat(all...) {
		if shown := secrets.Record(m.Record); id == shown.Name() || id == shown.ID {
			return m
		}
	}
	return nil
}

// disputes returns the marks for the pairs that the model named. They judge the wordings that it saw, so they do
// not count if either memory has been reworded since.
func (r *result) disputes(s *state.State, cmd events.Command) (marks []events.Event) {
	done := map[[2]events.Key]bool{}
	for i, part := range r.parts {
		m, other := r.batch[i], r.nearest.named(part.Reverses)
		if other == nil || s.Memory(m.Key) == nil || s.Memory(other.Key) == nil || done[[2]events.Key{other.Key, m.Key}] {
			continue
		}
		done[[2]events.Key{m.Key, other.Key}] = true
		if pair, err := cmd.MarkPair(events.MemoryDisputed, events.ID(ulid.Make()), m, other); err == nil {
			marks = append(marks, pair...)
		}
	}
	return marks
}
