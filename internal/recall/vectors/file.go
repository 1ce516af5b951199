package vectors

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"slices"

	"daybook/events"
	"daybook/internal/embedding/minilm"
	"daybook/internal/lib/durable"
)

// A file is a table on disk. It holds no text.
type file struct {
	Model string `json:"model"`
	Rows  []byte `json:"rows"` // for each, its key, its digest, the scale and the values
	Sum   uint32 `json:"sum"`  // the CRC-32 of Rows
}

// Where the parts of a stored row begin.
const (
	digestAt = len(events.Key{})
	scaleAt  = digestAt + len(digest{})
	valuesAt = scaleAt + 4
	rowSize  = valuesAt + minilm.Dim
)

// readTable returns an empty table for a file that is missing, damaged or of another model.
func readTable(path string) *table {
	f := durable.ReadCache[file](path)
	if f.Model != minilm.ID || len(f.Rows)%rowSize != 0 || crc32.ChecksumIEEE(f.Rows) != f.Sum {
		// It is marked as changed, so that a file that cannot be used does not outlive an erasure.
		return &table{place: map[events.Key]int{}, dirty: true}
	}
	n := len(f.Rows) / rowSize
	t := &table{rows: make([]row, 0, n), place: make(map[events.Key]int, n)}
	for data := range slices.Chunk(f.Rows, rowSize) {
		r := row{key: events.Key(data[:digestAt]), digest: digest(data[digestAt:scaleAt])}
		r.vector.Scale = math.Float32frombits(binary.LittleEndian.Uint32(data[scaleAt:]))
		for i, value := range data[valuesAt:] {
			r.vector.Values[i] = int8(value)
		}
		t.put(r)
	}
	t.dirty = false
	return t
}

// save writes the file if it is behind, or if it is gone: an erasure empties the folder that it is in.
func (t *table) save(path string) {
	_, statErr := os.Stat(path)
	t.mu.Lock()
	if !t.dirty && statErr == nil {
		t.mu.Unlock()
		return
	}
	t.dirty = false
	data := make([]byte, 0, len(t.rows)*rowSize)
	for i := range t.rows {
		r := &t.rows[i]
		data = append(append(data, r.key[:]...), r.digest[:]...)
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(r.vector.Scale))
		for _, value := range r.vector.Values {
			data = append(data, byte(value))
		}
	}
	t.mu.Unlock()
	if len(data) == 0 {
		_ = os.Remove(path) // usually there is none
		return
	}
	durable.WriteCache(path, file{Model: minilm.ID, Rows: data, Sum: crc32.ChecksumIEEE(data)})
}
