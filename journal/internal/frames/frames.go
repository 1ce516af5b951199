// Package frames is the file format of a backup: a header line, then one checksummed frame for each
// journal entry. The last frame can be found from the end of the file, and a reader can find the
// next good frame after a damaged one.
//
//	marker (4) | sequence (8) | length (4) | entry | CRC-32C of the three before (4) | length (4)
//
// Integers are big-endian.
package frames

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

// Header starts every file.
const Header = "daybook journal 1\n"

const (
	marker   = "\xff\xda\xb0\xfe" // not valid UTF-8, so no stored text contains it
	headSize = len(marker) + 8 + 4
	tailSize = 4 + 4
	maxEntry = 1 << 20 // NATS's payload limit
)

// ErrDamaged marks bytes that are not a frame.
var ErrDamaged = errors.New("damaged frame")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Frame is an entry and its place in the journal.
type Frame struct {
	Seq   uint64
	Entry []byte
}

// Append appends the stored form of f to buf.
func Append(buf []byte, f Frame) []byte {
	length := uint32(len(f.Entry))
	buf = append(buf, marker...)
	start := len(buf)
	buf = binary.BigEndian.AppendUint64(buf, f.Seq)
	buf = binary.BigEndian.AppendUint32(buf, length)
	buf = append(buf, f.Entry...)
	buf = binary.BigEndian.AppendUint32(buf, crc32.Checksum(buf[start:], castagnoli))
	return binary.BigEndian.AppendUint32(buf, length)
}

// size returns the size of the frame that starts with head, or 0 if none does.
func size(head []byte) int {
	if len(head) < headSize || !bytes.HasPrefix(head, []byte(marker)) {
		return 0
	}
	if length := binary.BigEndian.Uint32(head[headSize-4:]); length <= maxEntry {
		return headSize + int(length) + tailSize
	}
	return 0
}

func parse(data []byte) (Frame, bool) {
	if len(data) == 0 || size(data) != len(data) {
		return Frame{}, false
	}
	covered, tail := data[len(marker):len(data)-tailSize], data[len(data)-tailSize:]
	if binary.BigEndian.Uint32(tail) != crc32.Checksum(covered, castagnoli) || !bytes.Equal(tail[4:], covered[8:12]) {
		return Frame{}, false
	}
	return Frame{binary.BigEndian.Uint64(covered), bytes.Clone(covered[12:])}, true
}

// Last returns the last frame of a file, or the zero Frame if it has none.
func Last(file io.ReaderAt, fileSize int64) (Frame, error) {
	header := make([]byte, len(Header))
	if _, err := file.ReadAt(header, 0); err != nil || string(header) != Header {
		return Frame{}, ErrDamaged
	}
	if fileSize == int64(len(Header)) {
		return Frame{}, nil
	}
	var length [4]byte
	if _, err := file.ReadAt(length[:], fileSize-4); err != nil {
		return Frame{}, err
	}
	n := int64(binary.BigEndian.Uint32(length[:]))
	start := fileSize - n - int64(headSize+tailSize)
	if n > maxEntry || start < int64(len(Header)) {
		return Frame{}, ErrDamaged
	}
	data := make([]byte, fileSize-start)
	if _, err := file.ReadAt(data, start); err != nil {
		return Frame{}, err
	}
	if f, ok := parse(data); ok {
		return f, nil
	}
	return Frame{}, ErrDamaged
}

// A Reader returns the intact frames of a file, in the order in which they stand.
type Reader struct {
	Skipped int // bytes that were neither the header nor an intact frame
	in      *bufio.Reader
}

// NewReader starts at the beginning of a file.
func NewReader(file io.Reader) *Reader {
	r := &Reader{in: bufio.NewReaderSize(file, 2*(headSize+maxEntry+tailSize))}
	if header, _ := r.in.Peek(len(Header)); string(header) == Header {
		_, _ = r.in.Discard(len(Header))
	}
	return r
}

// Next returns the next intact frame, or io.EOF.
func (r *Reader) Next() (Frame, error) {
	for {
		data, err := r.in.Peek(headSize)
		if n := size(data); n > 0 {
			data, err = r.in.Peek(n)
		}
		if err != nil && (!errors.Is(err, io.EOF) || len(data) == 0) {
			return Frame{}, err
		}
		if f, ok := parse(data); ok {
			_, _ = r.in.Discard(len(data))
			return f, nil
		}
		_, _ = r.in.Discard(1)
		r.Skipped++
	}
}
