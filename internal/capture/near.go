package capture

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/recall/rank"
	"daybook/internal/secrets"
)

// A Retriever finds the memories that fit a text.
type Retriever interface {
	Retrieve(ctx context.Context, q rank.Query) rank.Result
}

const memoryGuidance = `Each <memory> is saved already. Others may exist, but none seemed near this conversation.
- Leave out what a memory already says.
- If something corrects or adds to a memory, "update" it: give its id as "target" and the whole new record.
- If something reverses or replaces a memory, so that its id would mislead, "supersede" it: give its id as "target" and a whole
  record of what holds now. That becomes a new memory, and the old one is retired and leads to it.
- "retire" a memory that no longer holds, but never a decision, preference or session_summary. Say why in "reason", in one sentence.`

// memorySection shows the session's summary so far, and the memories that are near the conversation.
func (j *job) memorySection(ctx context.Context) section {
	const longest, longestSummary = 2000, 6000 // characters; an update replaces what the drafter did not see
	s := section{guidance: memoryGuidance}
	j.shown = map[events.Key]*events.Memory{}
	show := func(m *events.Memory, length int) {
		j.shown[m.Key] = m
		text := plain.Clip(describe(m.Record), length)
		s.elements = append(s.elements, element("memory", text, "id", secrets.Record(m.Record).Name(), "revision", strconv.Itoa(m.Revision())))
	}
	if m := j.summary(); m != nil && j.wants(events.CategorySessionSummary) {
		show(m, longestSummary)
	}
	for _, match := range j.near(ctx) {
		show(match.Memory, longest)
	}
	return s
}

// near returns the memories that recall would give for one of the turns or errors, the nearest first. Most of the
// assistant's turns only narrate its work, so one without a cue needs a sure match.
func (j *job) near(ctx context.Context) []rank.Match {
	const most, eachTurn, mostTurns = 8, 2, 60
	keep := func(m *events.Memory) bool { return m.Active() && m.Record.Category != events.CategorySessionSummary }
	turns := slices.Clone(j.turns)
	for _, l := range j.lessons {
		turns = append(turns, turn{rank: 2, text: l.Command + "\n" + l.Output})
	}
	slices.Reverse(turns)
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(b.rank, a.rank) })

	best := map[events.Key]rank.Match{}
	for _, t := range turns[:min(len(turns), mostTurns)] {
		needed := rank.Plausible
		if t.rank == 0 {
			needed = rank.Sure
		}
		for _, m := range j.Retriever.Retrieve(ctx, rank.Query{Text: t.text, Limit: eachTurn, Keep: keep}).Matches {
			if m.Fit >= needed && m.Score > best[m.Key].Score {
				best[m.Key] = m
			}
		}
	}
	matches := slices.SortedFunc(maps.Values(best), func(a, b rank.Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Key.Compare(b.Key))
	})
	return matches[:min(len(matches), most)]
}
