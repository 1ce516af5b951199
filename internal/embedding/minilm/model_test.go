//go:build model

package minilm_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/embedding/minilm"
	"daybook/internal/testing/realmodel"
)

// The vectors and ids in testdata are from sentence-transformers 6.3.0.
func TestModelMatchesSentenceTransformers(t *testing.T) {
	m := realmodel.Open(t)
	require.NoError(t, m.Verify())
	lines, err := os.ReadFile("testdata/vectors.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, lines)

	for line := range strings.Lines(string(lines)) {
		var want struct {
			Text   string
			IDs    []int
			Vector minilm.Vector
		}
		require.NoError(t, json.Unmarshal([]byte(line), &want))
		if strings.Contains(want.Text, "[SEP]") {
			// That library reads a marker in the text as the marker. Here it is ordinary text.
			assert.Equal(t, m.Tokenize(strings.ToLower(want.Text)), m.Tokenize(want.Text))
			continue
		}
		assert.Equal(t, want.IDs, m.Tokenize(want.Text), want.Text)
		got, err := m.Encode(t.Context(), want.Text, minilm.MaxTokens)
		require.NoError(t, err)
		assert.InDelta(t, 1, got.Dot(&want.Vector), 0.0001, want.Text)
	}
}

func TestModelKnowsEnglishButNoTypos(t *testing.T) {
	m := realmodel.Open(t)
	for word, want := range map[string]bool{"Database": true, "telecommunications": true, "databse": false} {
		assert.Equal(t, want, m.Knows(word), word)
	}
}
