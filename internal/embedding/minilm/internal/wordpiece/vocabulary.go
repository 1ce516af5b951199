// Package wordpiece splits text into the tokens of an uncased BERT model. Its vocabulary is a sorted table that is
// searched where it lies, so a mapped file can hold it. The work for one text is bounded, however long the text is.
package wordpiece

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// An entry holds a piece of a word, padded with zeros, and then the piece's id.
const (
	pieceSize = 22
	// EntrySize is the number of bytes that a vocabulary takes for each piece.
	EntrySize = pieceSize + 2
)

// These pieces mark the start of a text, its end, and a word that cannot be spelled from other pieces.
const (
	start   = "[CLS]"
	end     = "[SEP]"
	unknown = "[UNK]"
)

// A Vocabulary is a table of entries, sorted by piece.
type Vocabulary []byte

// Compile makes a vocabulary from the text of a vocab.txt, in which the first line has id 0.
func Compile(list string) (Vocabulary, error) {
	var entries [][]byte
	for line := range strings.Lines(list) {
		piece, id := strings.TrimRight(line, "\r\n"), len(entries)
		if len(piece) > pieceSize || id > math.MaxUint16 {
			return nil, fmt.Errorf("line %d does not fit in the vocabulary", id+1)
		}
		entry := make([]byte, EntrySize)
		copy(entry, piece)
		binary.LittleEndian.PutUint16(entry[pieceSize:], uint16(id))
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, bytes.Compare)
	v := Vocabulary(slices.Concat(entries...))
	for _, piece := range []string{start, end, unknown} {
		if _, ok := v.find([]byte(piece)); !ok {
			return nil, fmt.Errorf("the vocabulary lacks %s", piece)
		}
	}
	return v, nil
}

// Len returns the number of pieces.
func (v Vocabulary) Len() int { return len(v) / EntrySize }

// find returns the id of a piece.
func (v Vocabulary) find(piece []byte) (id int, ok bool) {
	if len(piece) > pieceSize {
		return 0, false
	}
	var padded [pieceSize]byte
	copy(padded[:], piece)
	i, ok := sort.Find(v.Len(), func(i int) int { return bytes.Compare(padded[:], v[i*EntrySize:][:pieceSize]) })
	if !ok {
		return 0, false
	}
	return int(binary.LittleEndian.Uint16(v[i*EntrySize+pieceSize:])), true
}

// marker returns the id of one of the pieces that Compile requires.
func (v Vocabulary) marker(piece string) int {
	id, _ := v.find([]byte(piece))
	return id
}
