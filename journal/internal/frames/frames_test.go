package frames

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// Every byte of a file is its header, part of a frame that is returned, or counted as skipped.
func FuzzReader(f *testing.F) {
	whole := Append(Append([]byte(Header), Frame{1, []byte("one")}), Frame{2, []byte("two")})
	f.Add(whole)
	f.Add(whole[:len(whole)-3])
	f.Add([]byte(Header + marker + "\x00\x00\x00\x00\x00\x00\x00\x01\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, left := NewReader(bytes.NewReader(file)), len(bytes.TrimPrefix(file, []byte(Header)))
		frame, err := r.Next()
		for ; err == nil; frame, err = r.Next() {
			stored := Append(nil, frame)
			require.True(t, bytes.Contains(file, stored))
			left -= len(stored)
		}
		require.ErrorIs(t, err, io.EOF)
		require.Equal(t, left, r.Skipped)
		if last, err := Last(bytes.NewReader(file), int64(len(file))); err == nil && last.Seq > 0 {
			require.True(t, bytes.HasSuffix(file, Append(nil, last)))
		}
	})
}
