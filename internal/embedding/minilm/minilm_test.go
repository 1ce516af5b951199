package minilm

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func prepare(t *testing.T, s synthetic) []byte {
	t.Helper()
	var content bytes.Buffer
	require.NoError(t, Prepare(&content, bytes.NewReader(s.safetensors(t)), strings.NewReader(syntheticVocab)))
	return content.Bytes()
}

func save(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func open(tb testing.TB, path string) *Model {
	tb.Helper()
	m, err := Open(path)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = m.Close() })
	return m
}

func encode(t *testing.T, m *Model, text string, maxTokens int) Vector {
	t.Helper()
	vector, err := m.Encode(t.Context(), text, maxTokens)
	require.NoError(t, err)
	return vector
}

func TestEncode(t *testing.T) {
	s := newSynthetic()
	m := open(t, save(t, prepare(t, s)))
	require.NoError(t, m.Verify())
	text := strings.Repeat("Run the tests again, ", 100)

	t.Run("matches plain BERT", func(t *testing.T) {
		// The longest comes first, so that the others run in memory that it has used.
		for _, tokens := range []int{17, 2, 7, 4} {
			ids := m.weights.vocabulary.Tokenize(text, tokens)
			require.Len(t, ids, tokens)
			want, got := s.encode(ids), encode(t, m, text, tokens)
			require.InDeltaSlice(t, want[:], got[:], 3e-4, "%d tokens", tokens)
		}
	})
	t.Run("reads no more than MaxTokens", func(t *testing.T) {
		require.Equal(t, encode(t, m, text, MaxTokens), encode(t, m, text+"test", 10_000))
	})
	t.Run("stops when its context is done", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := m.Encode(ctx, text, MaxTokens)
		require.ErrorIs(t, err, context.Canceled)
	})
	t.Run("gives concurrent callers their own vectors until it is closed", func(t *testing.T) {
		require.True(t, m.Knows("Again"))
		var started, finished sync.WaitGroup
		for tokens := 3; tokens < 9; tokens++ {
			want := encode(t, m, text, tokens)
			started.Add(1)
			finished.Go(func() {
				markStarted := sync.OnceFunc(started.Done)
				for {
					got, err := m.Encode(t.Context(), text, tokens)
					markStarted()
					if err != nil {
						assert.ErrorIs(t, err, fs.ErrClosed)
						return
					}
					assert.Equal(t, want, got)
				}
			})
		}
		started.Wait()
		require.NoError(t, m.Close())
		finished.Wait()
		require.False(t, m.Knows("again"))
		require.ErrorIs(t, m.Verify(), fs.ErrClosed)
	})
}

func TestDamageGivesAnError(t *testing.T) {
	content := prepare(t, newSynthetic())

	t.Run("to the header or the size, on opening", func(t *testing.T) {
		for name, damaged := range map[string][]byte{
			"empty":         nil,
			"half a header": content[:20],
			"cut short":     content[:len(content)-1],
			"too long":      slices.Concat(content, []byte{0}),
			"another file":  bytes.Repeat([]byte("<html>"), 100),
		} {
			_, err := Open(save(t, damaged))
			require.ErrorIs(t, err, ErrDamaged, name)
		}
	})
	t.Run("to one bit, on verifying", func(t *testing.T) {
		damaged := slices.Clone(content)
		damaged[len(damaged)/2] ^= 1
		require.ErrorIs(t, open(t, save(t, damaged)).Verify(), ErrDamaged)
	})
	t.Run("to numbers or ids, on encoding", func(t *testing.T) {
		for name, damage := range map[string]func(weights){
			"not a number": func(w weights) { w.layers[1].Contract.Bias[5] /= w.layers[1].Contract.Bias[5] * 0 },
			"a wild id":    func(w weights) { w.vocabulary[len(w.vocabulary)-1] = 0xff },
		} {
			damaged := slices.Clone(content)
			damage(newHeader(syntheticLayers, strings.Count(syntheticVocab, "\n")).locate(damaged))
			_, err := open(t, save(t, damaged)).Encode(t.Context(), "the", MaxTokens)
			require.ErrorIs(t, err, ErrDamaged, name)
		}
	})
	t.Run("to a file that is in use", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows lets nobody shorten a mapped file")
		}
		path := save(t, content)
		m := open(t, path)
		ids := m.weights.vocabulary.Tokenize("run", MaxTokens)
		// The words stay readable, so that the fault happens inside the assembly.
		m.weights.words = slices.Clone(m.weights.words)
		require.NoError(t, os.Truncate(path, int64(len(content)/2)))

		_, err := m.Encode(t.Context(), "run", MaxTokens)
		require.ErrorIs(t, err, ErrDamaged)
		require.ErrorIs(t, m.Verify(), ErrDamaged)
		require.False(t, m.Knows("run"))
		require.ErrorIs(t, m.read(func() error {
			_, err := m.weights.forward(t.Context(), ids)
			return err
		}), ErrDamaged)
	})
}

func TestPrepareRefusesOtherFiles(t *testing.T) {
	s := newSynthetic()
	whole := s.safetensors(t)
	delete(s, "encoder.layer.1.attention.self.key.bias")
	for want, content := range map[string][]byte{
		"read the index":  []byte("version https://git-lfs.github.com/spec/v1"),
		"read the tensor": whole[:len(whole)/2],
		"no float32 tensor encoder.layer.1.attention.self.key.bias": s.safetensors(t),
	} {
		require.ErrorContains(t, Prepare(io.Discard, bytes.NewReader(content), strings.NewReader(syntheticVocab)), want)
	}
}

func randomVector(source *rand.Rand) *Vector {
	var v Vector
	for i := range v {
		v[i] = float32(source.NormFloat64())
	}
	v.Normalize()
	return &v
}

func TestCompactVectorsKeepTheirCosines(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	for weight := range 100 {
		query, stored := randomVector(source), randomVector(source)
		stored.Add(query, float32(weight-50)/20)
		stored.Normalize()
		compact := stored.Compact()
		require.InDelta(t, query.Dot(stored), query.Query().Dot(&compact), 0.002)
		restored := compact.Vector()
		require.InDelta(t, 1, restored.Dot(stored), 0.002)
	}

	var zero Vector
	zero.Normalize()
	compact := zero.Compact()
	require.Zero(t, zero.Query().Dot(&compact))
}

func BenchmarkScore10000(b *testing.B) {
	source := rand.New(rand.NewPCG(5, 6))
	stored := make([]Compact, 10_000)
	for i := range stored {
		stored[i] = randomVector(source).Compact()
	}
	vector := randomVector(source)
	for b.Loop() {
		query := vector.Query()
		for i := range stored {
			query.Dot(&stored[i])
		}
	}
}
