package transcripts

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"daybook/internal/transcript"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hello = `{"type":"user","message":{"content":"hello"}}`

func TestOnlyThePersonsWordsAreHuman(t *testing.T) {
	var said []string
	_, err := transcript.Read(t.Context(), Format{}, "testdata/terminal.jsonl", 0, transcript.End, func(e transcript.Entry) bool {
		if e.Kind == transcript.Human {
			said = append(said, e.Text)
		}
		return true
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"Use SQLite for the cache.", "And keep it under 50 MB.", "remember this", "Ask the scout."}, said)
}

func TestAHalfWrittenLineIsLeftForNextTime(t *testing.T) {
	whole := "\uFEFF" + hello + "\r\nnot JSON\n" + strings.Replace(hello, "hello", strings.Repeat("x", 1<<20), 1) + "\n"
	entries, p := read(t, whole+hello[:20], 0)
	assert.Equal(t, transcript.Progress{Offset: int64(len(whole)), Skipped: 1}, p)
	assert.Len(t, entries, 2)
}

func TestALinePastTheLimitIsSkippedAndCounted(t *testing.T) {
	text := strings.Replace(hello, "hello", strings.Repeat("x", transcript.MaxLine), 1) + "\n" + hello + "\n"
	entries, p := read(t, text, 0)
	assert.Equal(t, transcript.Progress{Offset: int64(len(text)), Skipped: 1}, p)
	assert.Equal(t, []transcript.Entry{{Kind: transcript.Human, Text: "hello", Offset: int64(len(text) - len(hello) - 1)}}, entries)
}

func TestAnIdleLineHasNoEntries(t *testing.T) {
	sample, err := os.ReadFile("testdata/terminal.jsonl")
	require.NoError(t, err)
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(sample)), func(line []byte) bool { return !Format{}.Idle(line) })
	require.NotEmpty(t, lines)
	for _, line := range lines {
		entries, _ := Format{}.Parse(line, transcript.Surroundings{})
		assert.Empty(t, entries)
	}
}

// read writes a transcript, and reads it from an offset.
func read(t *testing.T, text string, from int64) (entries []transcript.Entry, p transcript.Progress) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	p, err := transcript.Read(t.Context(), Format{}, path, from, transcript.End, func(e transcript.Entry) bool {
		entries = append(entries, e)
		return true
	})
	require.NoError(t, err)
	return entries, p
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(hello+"\n"+hello), uint(50))
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		all, _ := read(t, string(data), 0)
		written := data[:bytes.LastIndexByte(data[:cut%uint(len(data)+1)], '\n')+1]
		first, p := read(t, string(written), 0)
		rest, _ := read(t, string(data), p.Offset)
		if !bytes.Contains(data, []byte("enqueue")) { // a queued message is judged by the lines after it
			assert.Equal(t, all, slices.Concat(first, rest), "resuming misses or repeats something")
		}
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
		p, err := transcript.Read(b.Context(), Format{}, path, 0, transcript.End, func(transcript.Entry) bool { return true })
		require.NoError(b, err)
		b.SetBytes(p.Offset)
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.Sys-before.Sys)/(1<<20), "MB-added")
}
