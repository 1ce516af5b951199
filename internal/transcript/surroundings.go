package transcript

import (
	"bufio"
	"bytes"
	"io"
)

// reach is how many bytes of a line's surroundings can be seen on either side.
const reach = 16 << 20

// Surroundings are the lines around the one being parsed, for the few lines whose meaning depends on another.
// They reach past the offsets of a read, so a line means the same wherever the read began. Lines that
// cannot be read are left out. The zero value has no lines.
type Surroundings struct {
	source     io.ReaderAt
	start, end int64 // of the line itself
}

// Before yields the earlier lines, nearest first.
func (s Surroundings) Before(yield func(line []byte) bool) {
	end := s.start // of the lines not yet yielded
	for size := int64(32 << 10); size <= reach && end > 0; size *= 2 {
		from := max(0, s.start-size)
		window := make([]byte, end-from)
		if _, err := s.source.ReadAt(window, from); err != nil {
			return
		}
		for len(window) > 0 {
			cut := bytes.LastIndexByte(window[:len(window)-1], '\n') + 1
			if cut == 0 && from > 0 {
				break // the line starts before the window
			}
			if !yield(bytes.TrimPrefix(window[cut:], byteOrderMark)) {
				return
			}
			window, end = window[:cut], from+int64(cut)
		}
	}
}

// After yields the later lines, nearest first.
func (s Surroundings) After(yield func(line []byte) bool) {
	if s.source == nil {
		return
	}
	lines := bufio.NewScanner(io.NewSectionReader(s.source, s.end, reach))
	lines.Buffer(nil, reach)
	for lines.Scan() {
		if !yield(lines.Bytes()) {
			return
		}
	}
}
