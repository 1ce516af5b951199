package journal

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"daybook/events"
)

// erasures are the memory.erased events found in some copies. A body may be missing only if one of them lists
// it.
type erasures struct {
	events []events.Event
	of     map[events.ID]events.ID // each event whose body goes, and the first erasure that lists it
}

// findErasures runs before anything is copied, since an erasure comes after the events that it lists.
// A limit other than zero leaves out later ones.
func findErasures(limit uint64, replicas ...replica) erasures {
	found := erasures{of: map[events.ID]events.ID{}}
	for _, r := range replicas {
		for f := range r.frames(new(0)) {
			if limit > 0 && f.Seq > limit || !bytes.Contains(f.Entry, []byte(events.MemoryErased)) {
				continue
			}
			if p, err := parseFrame(f); err == nil {
				if e, err := p.open(); err == nil {
					found.add(e.Event)
				}
			}
		}
	}
	return found
}

func (x *erasures) add(e events.Event) {
	if !isErasure(e) {
		return
	}
	x.events = append(x.events, e)
	for _, id := range e.Body.Erasure.Events {
		if _, ok := x.of[id]; !ok {
			x.of[id] = e.ID
		}
	}
}

// isErasure reports whether e is an erasure that was written here. A teammate's does not count: its list could
// name any event, so it removes nothing from this journal.
func isErasure(e events.Event) bool {
	return e.Type == events.MemoryErased && e.Body.Erasure != nil && !e.Pulled()
}

// bodyChecker returns a function that fails for an event whose body is missing although no erasure lists it.
// It reads the erasures when it first needs them.
func (j *Journal) bodyChecker(ctx context.Context) func(events.Event) error {
	var known erasures
	return func(e events.Event) error {
		if !e.Erased {
			return nil
		}
		if known.of == nil {
			known.of = map[events.ID]events.ID{}
			for erasure, err := range j.Select(ctx, events.MemoryErased) {
				if err != nil {
					return err
				}
				known.add(erasure)
			}
		}
		if _, ok := known.of[e.ID]; !ok {
			return fmt.Errorf("event %d: %w: %w", e.Seq, events.ErrDamaged, errBodyMissing)
		}
		return nil
	}
}

// noteErasure makes the next Open finish the erasures of a batch that is about to be committed.
func (j *Journal) noteErasure(batch []events.Event) error {
	if !slices.ContainsFunc(batch, isErasure) {
		return nil
	}
	return j.setFlag(erasureFlag)
}
