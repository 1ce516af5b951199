package minilm

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// maxIndexSize is far more than the index of a small model takes.
const maxIndexSize = 1 << 20

// A tensorFile reads float32 tensors from a file in the safetensors format. That is the length of an index, the index
// in JSON, and then the data.
type tensorFile struct {
	data  io.ReaderAt
	index map[string]tensorEntry
	// err is the first failure of read.
	err error
}

type tensorEntry struct {
	Type    string   `json:"dtype"`
	Offsets [2]int64 `json:"data_offsets"`
}

func openTensors(file io.ReaderAt) (*tensorFile, error) {
	var indexSize int64
	start := io.NewSectionReader(file, 0, maxIndexSize)
	if err := binary.Read(start, binary.LittleEndian, &indexSize); err != nil {
		return nil, fmt.Errorf("read the index of the tensors: %w", err)
	}
	t := &tensorFile{data: io.NewSectionReader(file, int64(binary.Size(indexSize))+indexSize, math.MaxInt32)}
	if err := json.NewDecoder(io.LimitReader(start, indexSize)).Decode(&t.index); err != nil {
		return nil, fmt.Errorf("read the index of the tensors: %w", err)
	}
	return t, nil
}

func (t *tensorFile) has(name string) bool {
	_, ok := t.index[name]
	return ok
}

// read returns the first n values of a tensor. After a failure it returns zeros, and t.err has the cause.
func (t *tensorFile) read(name string, n int) []float32 {
	values := make([]float32, n)
	if t.err != nil {
		return values
	}
	entry := t.index[name]
	if entry.Type != "F32" {
		t.err = fmt.Errorf("there is no float32 tensor %s", name)
		return values
	}
	section := io.NewSectionReader(t.data, entry.Offsets[0], entry.Offsets[1]-entry.Offsets[0])
	if err := binary.Read(section, binary.LittleEndian, values); err != nil {
		t.err = fmt.Errorf("read the tensor %s: %w", name, err)
	}
	return values
}
