// Package blocks reads a JetStream stream's block files without a server. A server cuts a block at
// its first bad record when it starts after a crash; this reader changes nothing, and goes on to the
// good records that follow.
//
//	length (4) | sequence (8) | time (8) | subject length (2) | subject | [header length (4) | header] | message | HighwayHash (8)
//
// Integers are little-endian. The top bit of the length says that there is a header.
package blocks

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/minio/highwayhash"

	"daybook/journal/internal/frames"
)

const (
	headSize  = 4 + 8 + 8 + 2
	hasHeader = 1 << 31
)

// Read returns the intact messages of a stream in a server's store, oldest first.
// It holds one block in memory at a time.
func Read(store, stream string) iter.Seq[frames.Frame] {
	dir := filepath.Join(store, "jetstream", "$G", "streams", stream, "msgs")
	return func(yield func(frames.Frame) bool) {
		for _, n := range numbers(dir) {
			data, _ := os.ReadFile(filepath.Join(dir, fmt.Sprintf("%d.blk", n))) // what cannot be read is missing
			key := sha256.Sum256(fmt.Appendf(nil, "%s-%d", stream, n))
			sum, _ := highwayhash.New64(key[:]) // the key has the right size
			for len(data) > headSize {
				f, size := parse(data, sum)
				if size > 0 && !yield(f) {
					return
				}
				data = data[max(size, 1):]
			}
		}
	}
}

func numbers(dir string) (all []int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var n int
		if _, err := fmt.Sscanf(entry.Name(), "%d.blk", &n); err == nil {
			all = append(all, n)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// parse returns the record that data starts with and its size, which is 0 if there is none.
func parse(data []byte, sum hash.Hash64) (frames.Frame, int) {
	const longestSubject = 128 // which rules out most false starts before anything is hashed
	le := binary.LittleEndian
	size, subject := int(le.Uint32(data)&^hasHeader), int(le.Uint16(data[headSize-2:]))
	end := size - sum.Size()
	if size > len(data) || subject == 0 || subject > longestSubject || headSize+subject+4 > end {
		return frames.Frame{}, 0
	}
	rest, header := data[headSize+subject:end], 0
	if le.Uint32(data)&hasHeader != 0 {
		header, rest = int(le.Uint32(rest)), rest[4:]
	}
	sum.Reset()
	sum.Write(data[4 : headSize-2])
	sum.Write(data[headSize : headSize+subject])
	sum.Write(rest)
	if header > len(rest) || !bytes.Equal(sum.Sum(nil), data[end:size]) {
		return frames.Frame{}, 0
	}
	return frames.Frame{Seq: le.Uint64(data[4:]), Entry: rest[header:]}, size
}
