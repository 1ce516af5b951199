//go:build model

package rank_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/recall/rank"
	"daybook/internal/testing/realmodel"
)

func TestModelDoesNoHarmInAnyScript(t *testing.T) { checkScripts(t, realmodel.Path(t)) }

func TestModelFindsAMemoryThatSharesNoWord(t *testing.T) {
	const vacation = "Nobody ships a release during the holidays"
	s := newStore(t, realmodel.Path(t), postgres, gofmt, buckets, kafka, vacation)
	found := s.retrieve("can we launch at christmas?", "")
	require.True(t, found.Gate.Open(), "%+v", found.Gate)
	assert.Equal(t, vacation, found.Matches[0].Record.Title)
	assert.Zero(t, found.Matches[0].Words)
	assert.Empty(t, s.best("write a haiku about frogs", ""))
}

func TestModelLeavesARealWordAsItIs(t *testing.T) {
	const memory = "Every thread has a name"
	assert.Equal(t, "a thread", newStore(t, "", memory).retrieve("a tread", "").Text)
	assert.Equal(t, "a tread", newStore(t, realmodel.Path(t), memory).retrieve("a tread", "").Text)
}

func TestModelThatIsLateLeavesTheWords(t *testing.T) {
	s := newStore(t, realmodel.Path(t), postgres, gofmt, buckets, kafka)
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	found := s.Retrieve(ctx, rank.Query{Text: "why kafka?", Limit: 1, Keep: (*events.Memory).Active})
	require.ErrorIs(t, found.NoMeaning, context.DeadlineExceeded)
	assert.True(t, found.Gate.Open())
	assert.Equal(t, kafka, found.Matches[0].Record.Title)
	assert.Equal(t, 1, s.Vectors.Status().Late)
}

func TestModelIsLeftOutOfAQueryForWordsOnly(t *testing.T) {
	s := newStore(t, realmodel.Path(t), postgres, gofmt, buckets, kafka)
	found := s.Retrieve(t.Context(), rank.Query{Text: "why kafka?", Limit: 1, Keep: (*events.Memory).Active, WordsOnly: true})
	assert.Equal(t, kafka, found.Matches[0].Record.Title)
	assert.Zero(t, found.Matches[0].Meaning)
}
