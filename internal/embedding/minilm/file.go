package minilm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"daybook/internal/embedding/minilm/internal/kernel"
	"daybook/internal/embedding/minilm/internal/wordpiece"
)

// A prepared file has these parts, in this order:
//
//	header
//	embedding
//	a layer for each of header.Layers
//	a word for each of header.Words, by id
//	the vocabulary
//	a CRC-32C of all that
//
// Each part lies in the file as its type lies in memory, so using the file takes no decoding. The types hold only
// numbers, and have no padding. Up to the words, every array begins on a cache line. The byte order is the machine's own,
// as the file is made where it is used. A change to any of this needs a new ID.

const (
	heads    = 12
	headDim  = Dim / heads
	innerDim = 4 * Dim
)

type header struct {
	ID            [60]byte
	Layers, Words uint16
}

// An embedding holds what is added to the word at each position, and the normalization that follows.
type embedding struct {
	Positions [MaxTokens][Dim]float32
	Norm      norm
}

type norm struct {
	Gain, Bias [Dim]float32
}

type layer struct {
	// Attend gives each token's query, key and value, one after another.
	Attend struct {
		Panels       [3 * Dim * Dim]int16
		Scales, Bias [3 * Dim]float32
	}
	// Merge mixes the results of the attention heads.
	Merge struct {
		Panels       [Dim * Dim]int16
		Scales, Bias [Dim]float32
	}
	MergeNorm norm
	// Expand and Contract are the feed-forward network.
	Expand struct {
		Panels       [innerDim * Dim]int16
		Scales, Bias [innerDim]float32
	}
	Contract struct {
		Panels       [Dim * innerDim]int16
		Scales, Bias [Dim]float32
	}
	ContractNorm norm
}

// denseLayers returns the layer's four dense layers as slices of it.
func (l *layer) denseLayers() (attend, merge, expand, contract kernel.Weights) {
	return kernel.Weights{Panels: l.Attend.Panels[:], Scales: l.Attend.Scales[:], Bias: l.Attend.Bias[:]},
		kernel.Weights{Panels: l.Merge.Panels[:], Scales: l.Merge.Scales[:], Bias: l.Merge.Bias[:]},
		kernel.Weights{Panels: l.Expand.Panels[:], Scales: l.Expand.Scales[:], Bias: l.Expand.Bias[:]},
		kernel.Weights{Panels: l.Contract.Panels[:], Scales: l.Contract.Scales[:], Bias: l.Contract.Bias[:]}
}

// A word is the quantized embedding of one piece of the vocabulary.
type word struct {
	Values [Dim]int16
	Scale  float32
}

// A weights value points to the parts of a file's content.
type weights struct {
	embedding  *embedding
	layers     []layer
	words      []word
	vocabulary wordpiece.Vocabulary
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func newHeader(layers, words int) header {
	h := header{Layers: uint16(layers), Words: uint16(words)}
	copy(h.ID[:], ID)
	return h
}

// readHeader reads a file's header, and checks that the file is as long as the header implies.
func readHeader(file *os.File) (header, error) {
	var h header
	err := binary.Read(file, binary.NativeEndian, &h)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return h, fmt.Errorf("%w: it has no header", ErrDamaged)
	}
	if err != nil {
		return h, err
	}
	if h != newHeader(int(h.Layers), int(h.Words)) {
		return h, fmt.Errorf("%w: its header does not name %s", ErrDamaged, ID)
	}
	info, err := file.Stat()
	if err != nil {
		return h, err
	}
	if info.Size() != int64(h.fileSize()) {
		return h, fmt.Errorf("%w: it has %d bytes, not %d", ErrDamaged, info.Size(), h.fileSize())
	}
	return h, nil
}

func (h header) fileSize() int {
	return sizeOf[header]() + sizeOf[embedding]() + int(h.Layers)*sizeOf[layer]() +
		int(h.Words)*(sizeOf[word]()+wordpiece.EntrySize) + crc32.Size
}

// locate finds the parts of a file's content, without reading any.
func (h header) locate(content []byte) weights {
	rest := content[sizeOf[header]():]
	var w weights
	w.embedding = &take[embedding](&rest, 1)[0]
	w.layers = take[layer](&rest, int(h.Layers))
	w.words = take[word](&rest, int(h.Words))
	w.vocabulary = rest[:int(h.Words)*wordpiece.EntrySize]
	return w
}

// A part is a type that lies in the file as it does in memory.
type part interface {
	header | embedding | layer | word
}

func sizeOf[T part]() int {
	var value *T
	return int(unsafe.Sizeof(*value))
}

// take returns the start of rest as n parts, and moves rest past them.
func take[T part](rest *[]byte, n int) []T {
	if n == 0 { // a pointer to a part may not reach past the content, even if it is never used
		return nil
	}
	first := unsafe.SliceData(*rest)
	*rest = (*rest)[n*sizeOf[T]():]
	return unsafe.Slice((*T)(unsafe.Pointer(first)), n)
}

// verifyChecksum checks a file that should have this size against the checksum at its end.
func verifyChecksum(file io.ReaderAt, size int64) error {
	sum := crc32.New(castagnoli)
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, size-crc32.Size)); err != nil {
		return err
	}
	var stored [crc32.Size]byte
	if _, err := file.ReadAt(stored[:], size-crc32.Size); err != nil {
		return fmt.Errorf("%w: read its checksum: %w", ErrDamaged, err)
	}
	if binary.NativeEndian.Uint32(stored[:]) != sum.Sum32() {
		return fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return nil
}
