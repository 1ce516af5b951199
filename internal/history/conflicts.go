package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	trees := map[events.Key]*revisionTree{} // a memory has a loss for each edit that came through git
	for _, loss := range losses {
		key := loss.Memory.Key
		if trees[key] == nil {
			trees[key], err = loadTree(ctx, j, loss.Memory)
			if err != nil {
				return nil, err
			}
		}
		tree := trees[key]
		if loser, found := tree.revisions[loss.ID]; found && !tree.overruled(loser) && !tree.saidElsewhere(loser) {
			conflicts = append(conflicts, Conflict{*loser.Event, loss.Memory})
		}
	}
	return conflicts, nil
}

// A revisionTree holds the revisions of one memory, indexed so that judging many losses reads each only once.
type revisionTree struct {
	revisions map[events.ID]revision
	children  map[events.ID]int      // how many revisions have each parent
	saying    map[string][]events.ID // the revisions whose records have each fingerprint
	inForce   string                 // the fingerprint of the memory's record
}

// A revision is an event with the fingerprint of its record.
type revision struct {
	*events.Event
	says string
}

func loadTree(ctx context.Context, j Journal, m *events.Memory) (*revisionTree, error) {
	loaded, err := load(ctx, j, m.Revisions)
	if err != nil {
		return nil, err
	}
	t := &revisionTree{map[events.ID]revision{}, map[events.ID]int{}, map[string][]events.ID{}, fingerprint(m.Record)}
	for i := range loaded {
		e := revision{&loaded[i], fingerprint(loaded[i].Body.Record)}
		t.revisions[e.ID] = e
		t.children[e.Parent]++
		t.saying[e.says] = append(t.saying[e.says], e.ID)
	}
	return t, nil
}

// fingerprint is equal for two records in which events.Compare finds no difference.
func fingerprint(r *events.Record) string {
	var fields strings.Builder
	for _, d := range events.Compare(nil, r) {
		fmt.Fprintf(&fields, "%q:%s,", d.Field, d.New)
	}
	return fields.String()
}

// overruled reports whether e is an automatic retirement or cleaning, and another revision has the same
// parent.
func (t *revisionTree) overruled(e revision) bool {
	return e.Actor.Kind == events.ActorConsumer && e.Body.Origin.Author.IsZero() && t.children[e.Parent] > 1
}

// saidElsewhere reports whether the memory says the same as e, or a revision does that is no ancestor of e.
func (t *revisionTree) saidElsewhere(e revision) bool {
	if e.says == t.inForce {
		return true
	}
	branch := map[events.ID]bool{} // e and its ancestors
	for at := e; at.Event != nil && !branch[at.ID]; at = t.revisions[at.Parent] {
		branch[at.ID] = true
	}
	return slices.ContainsFunc(t.saying[e.says], func(id events.ID) bool { return !branch[id] })
}
