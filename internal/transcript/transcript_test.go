package transcript

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hello = `{"type":"user","message":{"content":"hello"}}`

func TestOnlyThePersonsWordsAreHuman(t *testing.T) {
	var said []string
	_, err := Read(t.Context(), "testdata/terminal.jsonl", 0, End, func(e Entry) bool {
		if e.Kind == Human {
			said = append(said, e.Text)
		}
		return true
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"Use SQLite for the cache.", "And keep it under 50 MB.", "Ask the scout."}, said)
}

func TestAHalfWrittenLineIsLeftForNextTime(t *testing.T) {
	whole := "\uFEFF" + hello + "\r\nnot JSON\n" + strings.Replace(hello, "hello", strings.Repeat("x", 1<<20), 1) + "\n"
	entries := 0
	p, err := scan(t.Context(), strings.NewReader(whole+hello[:20]), 0, func(Entry) bool { entries++; return true })
	require.NoError(t, err)
	assert.Equal(t, Progress{Offset: int64(len(whole)), Skipped: 1}, p)
	assert.Equal(t, 2, entries)
}

func TestALinePastTheLimitIsSkippedAndCounted(t *testing.T) {
	text := strings.Replace(hello, "hello", strings.Repeat("x", MaxLine), 1) + "\n" + hello + "\n"
	var said []string
	p, err := scan(t.Context(), strings.NewReader(text), 0, func(e Entry) bool { said = append(said, e.Text); return true })
	require.NoError(t, err)
	assert.Equal(t, Progress{Offset: int64(len(text)), Skipped: 1}, p)
	assert.Equal(t, []string{"hello"}, said)
}

func TestAnIdleLineHasNoEntries(t *testing.T) {
	sample, err := os.ReadFile("testdata/terminal.jsonl")
	require.NoError(t, err)
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(sample)), func(line []byte) bool { return !idle(line) })
	require.NotEmpty(t, lines)
	for _, line := range lines {
		entries, _ := parse(line)
		assert.Empty(t, entries)
	}
}

func TestPublic(t *testing.T) {
	assert.Equal(t, "a  d ", Public("a <PRIVATE>b <private>c</private> b</private> d <private>never closed"))
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(hello+"\n"+hello), uint(50))
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		var all, parts []Entry
		read := func(data []byte, from int64, into *[]Entry) int64 {
			p, err := scan(t.Context(), bytes.NewReader(data[from:]), from, func(e Entry) bool { *into = append(*into, e); return true })
			require.NoError(t, err)
			return p.Offset
		}
		read(data, 0, &all)
		written := data[:bytes.LastIndexByte(data[:cut%uint(len(data)+1)], '\n')+1]
		read(data, read(written, 0, &parts), &parts)
		assert.Equal(t, all, parts, "resuming misses or repeats something")
	})
}

func BenchmarkRead100MB(b *testing.B) {
	sample, err := os.ReadFile("testdata/terminal.jsonl")
	require.NoError(b, err)
	path := filepath.Join(b.TempDir(), "long.jsonl")
	f, err := os.Create(path)
	require.NoError(b, err)
	for range 100<<20/len(sample) + 1 {
		_, err = f.Write(sample)
	}
	require.NoError(b, err)
	require.NoError(b, f.Close())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		p, err := Read(b.Context(), path, 0, End, func(Entry) bool { return true })
		require.NoError(b, err)
		b.SetBytes(p.Offset)
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.Sys-before.Sys)/(1<<20), "MB-added")
}
