//go:build model

package hooks_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/testing/realmodel"
	"daybook/internal/testing/sandbox"
)

const (
	holidays      = "Nobody ships a release during the holidays"
	holidayID     = "nobody-ships-a-release"
	holidayPrompt = "can we launch at christmas?"
	vectorFile    = ".git/daybook/cache/vectors"
)

// modelChat has a cache of its own with the model in it, and returns the path of the model's file.
func modelChat(t *testing.T) (chat, string) {
	t.Helper()
	c := sampleChat(t)
	path := sandbox.JSON[struct{ Path string }](c.Sandbox, "model", "status").Path
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.Symlink(realmodel.Path(t), path))
	c.Run("daybook", "save", "-c", "decision", holidays)
	return c, path
}

func (c chat) meaning() api.MeaningStatus {
	return sandbox.JSON[api.Status](c.Sandbox, "status").Meaning
}

func TestModelGivesANewMemoryItsVectorInTheBackground(t *testing.T) {
	c, _ := modelChat(t)
	active := sandbox.JSON[api.Status](c.Sandbox, "status").Counts.Active
	require.Eventually(t, func() bool { return c.meaning().Vectors == active }, time.Minute, 50*time.Millisecond)
	assert.Contains(t, c.ask(holidayPrompt).ids(), holidayID)

	results := sandbox.JSON[[]api.ExplainedResult](c.Sandbox, "search", "--explain", holidayPrompt)
	assert.Equal(t, holidayID, results[0].ID)
	assert.InDelta(t, results[0].Score, results[0].Meaning, 0.001)
	assert.Contains(t, c.Run("daybook", "search", "--explain", printerPrompt), ") and meaning ")
}

func TestModelVectorsOutliveARestartButNotAnErasure(t *testing.T) {
	c, _ := modelChat(t)
	c.Run("daybook", "wait")
	c.Run("daybook", "stop")
	before, err := os.Stat(c.Path(vectorFile))
	require.NoError(t, err)

	assert.Contains(t, c.ask(holidayPrompt).ids(), holidayID, "the first prompt has them")
	c.Run("daybook", "replay")
	c.Run("daybook", "wait")
	c.Run("daybook", "stop")
	after, err := os.Stat(c.Path(vectorFile))
	require.NoError(t, err)
	assert.Equal(t, before.ModTime(), after.ModTime(), "nothing was computed again")

	record := sandbox.JSON[api.Shown](c.Sandbox, "show", holidayID).Record
	key := events.KeyOf(record.Category, record.ID, record.CreatedAt)
	require.Contains(t, c.Read(vectorFile), string(key[:]))
	vectors := c.meaning().Vectors
	c.Run("daybook", "erase", holidayID, "--yes")
	assert.Equal(t, vectors-1, c.meaning().Vectors, "the others are kept")
	assert.NotContains(t, c.Read(vectorFile), string(key[:]))
}

func TestModelVectorsFollowTheWordingAndSurviveDamage(t *testing.T) {
	c, _ := modelChat(t)
	c.pipe(`{"title": "Feed the cat", "content": {"decision": "Feed the cat."}}`, "update", holidayID)
	c.Run("daybook", "wait")
	assert.Contains(t, c.ask("is the kitten hungry?").ids(), holidayID)

	c.Run("daybook", "stop")
	c.Write(vectorFile, c.Read(vectorFile)[:1000])
	c.Run("daybook", "wait")
	assert.Contains(t, c.another().ask("is the kitten hungry?").ids(), holidayID)
}

func TestModelMayBeDamagedAndRepairedWhileTheServiceRuns(t *testing.T) {
	c, path := modelChat(t)
	c.Run("daybook", "wait")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	data[len(data)/2] ^= 0xff
	require.NoError(t, os.Remove(path))
	require.NoError(t, os.WriteFile(path, data, 0o600))

	c.Run("daybook", "wait")
	assert.Contains(t, c.meaning().Error, "damaged")
	assert.Equal(t, printers, c.ask(printerPrompt).ids()[0])
	assert.Contains(t, c.Try("", "daybook", "doctor").Stdout, "Recall matches words alone")

	require.NoError(t, os.Remove(path))
	require.NoError(t, os.Symlink(realmodel.Path(t), path))
	assert.Contains(t, c.ask(holidayPrompt).ids(), holidayID)
}
