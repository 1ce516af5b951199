// Package minilm runs all-MiniLM-L6-v2, a small BERT model that turns English text into a vector. Texts of like
// meaning get vectors with a high cosine.
//
// Prepare converts the published weights into one file, and Open maps that file read-only. Processes share its pages,
// and opening reads almost none of them. Damage to the file gives ErrDamaged or a wrong vector, but never a crash, and
// Verify finds all of it.
package minilm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"

	"daybook/internal/embedding/minilm/internal/kernel"
)

const (
	// ID names the model, its arithmetic and the format of its file. Vectors with different IDs must not be
	// compared. Those with the same ID differ between processors by rounding only.
	ID = "all-MiniLM-L6-v2-int16-1"
	// Dim is the number of values in a vector.
	Dim = 384
	// MaxTokens is the longest input that the model was made for, with its start and end markers.
	MaxTokens = 256
)

// ErrDamaged means that the file is not what Prepare wrote.
var ErrDamaged = errors.New("the model's file is damaged")

// A Model encodes text. It is safe for concurrent use, also with Close.
type Model struct {
	// mu is held for reading while the mapping is in use, so that Close cannot take it away.
	mu      sync.RWMutex
	file    *os.File
	mapping mmap.MMap // nil once closed
	weights weights   // points into mapping
}

// Open maps a file that Prepare wrote. It checks the file's header and size, and leaves the rest to Verify.
func Open(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(file)
	if err != nil {
		file.Close()
		return nil, err
	}
	mapping, err := mmap.MapRegion(file, h.fileSize(), mmap.RDONLY, 0, 0)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return &Model{file: file, mapping: mapping, weights: h.locate(mapping)}, nil
}

// Encode returns the unit vector of text. It reads the first maxTokens tokens, or MaxTokens if that is fewer, and takes
// time in proportion to their number. It runs on the calling goroutine, and stops between layers once ctx is done.
func (m *Model) Encode(ctx context.Context, text string, maxTokens int) (Vector, error) {
	var vector Vector
	err := m.read(func() (err error) {
		ids := m.weights.vocabulary.Tokenize(text, min(maxTokens, MaxTokens))
		vector, err = m.weights.forward(ctx, ids)
		return err
	})
	return vector, err
}

// Knows reports whether the vocabulary has word as a whole, in any letter case. A closed or unreadable model knows none.
func (m *Model) Knows(word string) bool {
	var known bool
	err := m.read(func() error {
		known = m.weights.vocabulary.Knows(word)
		return nil
	})
	return err == nil && known
}

// Verify reads the whole file, and returns ErrDamaged unless it matches its checksum.
func (m *Model) Verify() error {
	// Reading the file, and not the mapping, keeps the pages of unused words out of this process.
	return m.read(func() error { return verifyChecksum(m.file, int64(len(m.mapping))) })
}

// Close waits for the calls in progress, and releases the file. Later calls return fs.ErrClosed.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.mapping == nil {
		return fs.ErrClosed
	}
	err := errors.Join(m.mapping.Unmap(), m.file.Close())
	m.mapping = nil
	return err
}

// read runs use, which may read the mapping. A page of a mapped file faults if the file has shrunk or its disk fails,
// and a damaged token id is an index out of range. Both become ErrDamaged here.
func (m *Model) read(use func() error) (err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.mapping == nil {
		return fs.ErrClosed
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("%w: %w", ErrDamaged, cause)
		default:
			panic(cause)
		}
	}()
	return use()
}

// InstructionSet names the instructions that the model runs on here: "AVX-512", "AVX2", "NEON" or "portable".
func InstructionSet() string { return kernel.Name() }
