package vectors

import (
	"cmp"
	"slices"
	"sync"

	"daybook/events"
	"daybook/internal/embedding/minilm"
)

// A row is one memory's vector.
type row struct {
	key    events.Key
	digest digest         // of what the vector was computed from
	vector minilm.Compact // zero if the model cannot read the memory
	// checked is the last state of the memory that was found to have this digest. It spares hashing it again.
	checked *events.Memory
}

// A table is the rows, side by side so that a scan reads memory in order. It is safe for concurrent use.
type table struct {
	mu    sync.RWMutex
	rows  []row
	place map[events.Key]int
	sum   minilm.Vector // of all rows
	dirty bool          // the rows differ from the file
}

func (t *table) len() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.rows)
}

// mean returns the mean vector. A few memories say little about a project's subject, so it is drawn
// toward zero in a small table.
func (t *table) mean() (mean minilm.Vector) {
	const prior = 10
	t.mu.RLock()
	defer t.mu.RUnlock()
	mean.Add(&t.sum, 1/float32(len(t.rows)+prior))
	return mean
}

func (t *table) similarity(q *minilm.Query, key events.Key) (float64, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	i, ok := t.place[key]
	if !ok || t.rows[i].vector.Scale == 0 {
		return 0, false
	}
	return float64(q.Dot(&t.rows[i].vector)), true
}

func (t *table) nearest(q *minilm.Query, n int, keep func(events.Key) bool) []events.Key {
	type scored struct {
		key   events.Key
		score float32
	}
	t.mu.RLock()
	defer t.mu.RUnlock()
	var best []scored // the highest first
	for i := range t.rows {
		s := scored{t.rows[i].key, q.Dot(&t.rows[i].vector)}
		if s.score <= 0 || len(best) == n && s.score < best[n-1].score || !keep(s.key) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, s, func(a, b scored) int {
			return cmp.Or(cmp.Compare(b.score, a.score), a.key.Compare(b.key))
		})
		best = slices.Insert(best, at, s)
		best = best[:min(n, len(best))]
	}
	keys := make([]events.Key, len(best))
	for i, s := range best {
		keys[i] = s.key
	}
	return keys
}

// put adds a row, in place of any with its key.
func (t *table) put(r row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i, ok := t.place[r.key]; ok {
		t.remove(i)
	}
	t.place[r.key], t.rows = len(t.rows), append(t.rows, r)
	t.addToSum(&r.vector, 1)
	t.dirty = true
}

// remove moves the last row into the gap. The caller holds mu.
func (t *table) remove(i int) {
	gone, last := t.rows[i], len(t.rows)-1
	t.rows[i], t.place[t.rows[last].key] = t.rows[last], i
	t.rows = slices.Delete(t.rows, last, last+1)
	delete(t.place, gone.key)
	t.addToSum(&gone.vector, -1)
	t.dirty = true
}

func (t *table) addToSum(c *minilm.Compact, weight float32) {
	v := c.Vector()
	t.sum.Add(&v, weight)
}

// keepOnly removes the rows of all other memories. It returns those of active that the rows are not known
// to be up to date with.
func (t *table) keepOnly(active []*events.Memory) (unchecked []*events.Memory) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wanted := make([]bool, len(t.rows))
	for _, m := range active {
		i, ok := t.place[m.Key]
		if ok {
			wanted[i] = true
		}
		if !ok || t.rows[i].checked != m {
			unchecked = append(unchecked, m)
		}
	}
	for i, isWanted := range slices.Backward(wanted) {
		if !isWanted {
			t.remove(i)
		}
	}
	return unchecked
}

// check reports whether m's row was computed from a source with this digest, and remembers it if so.
func (t *table) check(m *events.Memory, d digest) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i, ok := t.place[m.Key]
	if !ok || t.rows[i].digest != d {
		return false
	}
	t.rows[i].checked = m
	return true
}
