package recall

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host"
)

const (
	// often is the number of recalls from which a memory does enough to be worth confirming.
	often = 5
	// fairChance is how many prompts a memory must have been passed over for, to count as never recalled.
	fairChance = 20
)

// Usage returns those of the memories that are recalled often, the most often first, and those that are never
// recalled. It goes by the activity log, and leaves out a memory that has been confirmed as it is worded.
func (r *Recaller) Usage(ctx context.Context, memories []*events.Memory) (unconfirmed []api.RecallCount, never []api.Named) {
	recalls := map[events.Key]int{} // zero for one that was only in briefings, which every session gets
	var prompts []events.Instant
	for _, e := range r.activity.Read(ctx, 0) {
		hook := host.Kind(e.Hook)
		if hook == host.Prompt && (e.Type == typeInject || e.Type == typeSkip && e.Detail != skipOff) {
			prompts = append(prompts, e.Time)
		}
		weight := 1
		if hook == host.SessionStart || hook == host.SubagentStart {
			weight = 0
		}
		if e.Type == typeInject {
			for _, given := range e.Memories {
				recalls[given.Key] += weight
			}
		}
	}
	slices.Sort(prompts)

	unconfirmed, never = []api.RecallCount{}, []api.Named{}
	keep := Filter(r.config())
	for _, m := range memories {
		count, given := recalls[m.Key]
		before, _ := slices.BinarySearch(prompts, m.Entered.Time)
		switch {
		case !keep(m) || len(m.Marked(events.MemoryConfirmed)) > 0:
		case count >= often:
			unconfirmed = append(unconfirmed, api.RecallCount{Named: api.Name(m.Record), Recalls: count})
		case !given && len(prompts)-before >= fairChance:
			never = append(never, api.Name(m.Record))
		}
	}
	slices.SortStableFunc(unconfirmed, func(a, b api.RecallCount) int { return cmp.Compare(b.Recalls, a.Recalls) })
	return unconfirmed, never
}
