package history

import (
	"context"

	"daybook/events"
)

// StoreAt returns those of the memories that existed after the journal's first seq events, as they
// were then and in the same order.
func StoreAt(ctx context.Context, j Journal, memories []*events.Memory, seq uint64) ([]*events.Memory, error) {
	const fetchCost = 8 // fetching one event takes about as long as reading this many in a row
	fetches := 0
	for _, m := range memories {
		if changedAfter(m, seq) {
			fetches += len(seqsUpTo(m, seq))
		}
	}
	at := func(m *events.Memory) (*events.Memory, error) { return At(ctx, j, m, seq) }
	if uint64(fetches)*fetchCost > seq {
		folded, err := foldUpTo(ctx, j, seq)
		if err != nil {
			return nil, err
		}
		at = func(m *events.Memory) (*events.Memory, error) { return withCurrentID(folded[m.Key], m), nil }
	}
	var store []*events.Memory
	for _, m := range memories {
		if past, err := at(m); err != nil {
			return nil, err
		} else if past != nil {
			store = append(store, past)
		}
	}
	return store, nil
}

func foldUpTo(ctx context.Context, j Journal, seq uint64) (map[events.Key]*events.Memory, error) {
	folded := map[events.Key]*events.Memory{}
	var cued []events.Event // applied last, since cues may come before their memory
	for e, err := range j.Read(ctx, 1) {
		if err != nil {
			return nil, err
		}
		if e.Seq > seq {
			break
		}
		if e.Type == events.MemoryCued {
			cued = append(cued, e)
		} else if e.Type.IsRevision() && !e.Erased {
			folded[e.Key] = events.Apply(folded[e.Key], &e)
		}
	}
	for _, e := range cued {
		if m := folded[e.Key]; m != nil {
			folded[e.Key] = events.Apply(m, &e)
		}
	}
	return folded, nil
}
