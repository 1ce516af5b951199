package history

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/projections/state"
)

// A Conflict is a revision that lost to a concurrent one, and what is in force instead.
type Conflict struct {
	Loser  events.Event
	Memory *events.Memory
}

// Conflicts returns the losing revisions that a person should see. It leaves out one that says the same as a
// revision on another branch, as when two people retire one memory, or get one edit through git.
func Conflicts(ctx context.Context, j Journal, losses []state.Loss) (conflicts []Conflict, err error) {
	revisions := map[events.Key][]events.Event{} // a memory has a loss for each edit that came through git
	for _, loss := range losses {
		key := loss.Memory.Key
		if revisions[key] == nil {
			revisions[key], err = load(ctx, j, loss.Memory.Revisions)
			if err != nil {
				return nil, err
			}
		}
		others := slices.Clone(revisions[key])
		var branch []events.Event // the loser and its ancestors
		for id := loss.ID; ; {
			i := slices.IndexFunc(others, func(e events.Event) bool { return e.ID == id })
			if i < 0 {
				break
			}
			branch, id = append(branch, others[i]), others[i].Parent
			others = slices.Delete(others, i, i+1)
		}
		if len(branch) == 0 || overruled(&branch[0], others) {
			continue
		}
		same := func(r *events.Record) bool { return len(events.Compare(r, branch[0].Body.Record)) == 0 }
		if !same(loss.Memory.Record) && !slices.ContainsFunc(others, func(e events.Event) bool { return same(e.Body.Record) }) {
			conflicts = append(conflicts, Conflict{branch[0], loss.Memory})
		}
	}
	return conflicts, nil
}

// overruled reports whether e is an automatic retirement or cleaning, and another revision has the same
// parent.
func overruled(e *events.Event, others []events.Event) bool {
	return e.Actor.Kind == events.ActorConsumer && e.Body.Origin.Author.IsZero() &&
		slices.ContainsFunc(others, func(other events.Event) bool { return other.Parent == e.Parent })
}
