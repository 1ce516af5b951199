package state

import (
	"errors"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/lib/pack"
)

// snapshotChunk is how many memories are encoded together, so that all cores can share the work.
const snapshotChunk = 250

type snapshot struct {
	Facts     facts                     `json:"facts"`
	DedupKeys map[dedupKey][]events.Key `json:"traits"`
	Index     []byte                    `json:"index"`
	Memories  [][]byte                  `json:"memories"`
	Shadowed  []*events.Memory          `json:"aside"`

	EarlyCues map[events.Key][]events.Event `json:"early_cues"`
}

// MarshalBinary returns a reindexed state in a form that loads in time proportional to its memories, however
// long their history. Only the same build can be relied on to read it.
func (s *State) MarshalBinary() ([]byte, error) {
	chunks := slices.Collect(slices.Chunk(slices.Collect(maps.Values(s.memories)), snapshotChunk))
	snap := snapshot{Facts: s.facts, DedupKeys: s.dedupKeys, Memories: make([][]byte, len(chunks)), Shadowed: slices.Collect(maps.Values(s.shadowed))}
	snap.EarlyCues = s.earlyCues
	err := inParallel(len(chunks),
		func() (err error) { snap.Index, err = s.index.MarshalBinary(); return err },
		func(i int) (err error) { snap.Memories[i], err = pack.Marshal(chunks[i]); return err })
	if err != nil {
		return nil, err
	}
	return pack.Marshal(&snap)
}

// Load returns the state that MarshalBinary stored.
func Load(data []byte) (*State, error) {
	s := New()
	snap := snapshot{Facts: s.facts, DedupKeys: s.dedupKeys}
	if err := pack.Unmarshal(data, &snap); err != nil {
		return nil, err
	}
	chunks := make([][]*events.Memory, len(snap.Memories))
	err := inParallel(len(chunks),
		func() error { return s.index.UnmarshalBinary(snap.Index) },
		func(i int) error { return pack.Unmarshal(snap.Memories[i], &chunks[i]) })
	if err != nil {
		return nil, err
	}
	s.facts, s.dedupKeys = snap.Facts, snap.DedupKeys
	s.earlyCues = snap.EarlyCues
	shown := slices.Concat(chunks...)
	if slices.ContainsFunc(slices.Concat(shown, snap.Shadowed), func(m *events.Memory) bool { return m == nil || m.Record == nil }) {
		return nil, errors.New("a memory has no record")
	}
	for _, m := range shown {
		s.store(m.Key, m)
	}
	for _, m := range snap.Shadowed {
		s.shadow(m)
	}
	s.Reindex()
	return s, nil
}

// inParallel runs first, and each for the numbers below n.
func inParallel(n int, first func() error, each func(int) error) error {
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	g.Go(first)
	for i := range n {
		g.Go(func() error { return each(i) })
	}
	return g.Wait()
}
