package logs

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/lib/jsondoc"
)

var noon = time.Date(2026, time.March, 20, 12, 0, 0, 0, time.UTC)

func entry(hours int, eventType string) activity.Entry {
	return activity.Entry{Time: events.At(noon.Add(time.Duration(hours) * time.Hour)), Type: eventType}
}

func stream(entries ...activity.Entry) Source {
	return func(after uint64) iter.Seq2[uint64, activity.Entry] {
		return func(yield func(uint64, activity.Entry) bool) {
			for i, e := range entries {
				if position := uint64(i + 1); position > after && !yield(position, e) {
					return
				}
			}
		}
	}
}

func open(t *testing.T) (files Files, dir string) {
	t.Helper()
	root := t.TempDir()
	files, err := Open(root)
	require.NoError(t, err)
	t.Cleanup(files.Close)
	return files, filepath.Join(root, Dir)
}

func write(t *testing.T, elements ...string) string {
	t.Helper()
	path := filepath.Join(elements...)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(`{"schema_version":1,"event_type":"save.start"}`+"\n"), 0o600))
	return path
}

func lineCounts(t *testing.T, dir string) map[string]int {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	counts := map[string]int{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		counts[filepath.ToSlash(path[len(dir)+1:])] = strings.Count(string(data), "\n")
	}
	return counts
}

func TestALineHasClaudeMemorysSchema(t *testing.T) {
	e := entry(0, "judge.error")
	e.Hook, e.Session, e.Millis, e.Error, e.Numbers = "UserPromptSubmit", "s1", 1.5, "no answer", map[string]float64{"candidates": 3}
	data, err := jsondoc.Line(Describe(&e))
	require.NoError(t, err)
	assert.JSONEq(t, `{"schema_version": 1, "timestamp": "2026-03-20T12:00:00.000Z", "event_type": "judge.error", "level": "error",
		"hook": "UserPromptSubmit", "script": "daybook", "session_id": "s1", "duration_ms": 1.5,
		"data": {"numbers": {"candidates": 3}}, "error": {"error_type": "error", "message": "no answer"}}`, string(data))

	long := Describe(&activity.Entry{Memories: make([]activity.Scored, 21)})
	assert.Len(t, long.Data.Results, 20)
	assert.True(t, long.Data.Truncated)
}

func TestEachEntryIsWrittenOnce(t *testing.T) {
	files, dir := open(t)
	entries := []activity.Entry{entry(0, "retrieval.skip"), entry(0, "hook"), entry(0, "retrieval.skip"), entry(12, "guard.write_deny")}
	for n := range len(entries) + 1 {
		require.NoError(t, files.CatchUp(stream(entries[:n]...), Info))
		require.NoError(t, files.CatchUp(stream(entries[:n]...), Info))
	}
	assert.Equal(t, map[string]int{"retrieval/2026-03-20.jsonl": 2, "guard/2026-03-21.jsonl": 1}, lineCounts(t, dir))

	// A repair starts the stream afresh, so its positions mean something else.
	require.NoError(t, files.CatchUp(stream(entry(13, "guard.write_deny"), entry(13, "retrieval.skip")), Warning))
	require.NoError(t, files.CatchUp(stream(entry(14, "../up"), entry(15, "../up"), entry(16, "../up")), Info))
	assert.Equal(t, map[string]int{"retrieval/2026-03-20.jsonl": 2, "guard/2026-03-21.jsonl": 2, "unknown/2026-03-21.jsonl": 3}, lineCounts(t, dir))
}

func TestNoLineGoesThroughASymlink(t *testing.T) {
	files, dir := open(t)
	outside := t.TempDir()
	target := write(t, outside, "guard", "2026-03-20.jsonl")
	require.NoError(t, os.Symlink(filepath.Dir(target), filepath.Join(dir, "guard")))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "search"), 0o700))
	require.NoError(t, os.Symlink(target, filepath.Join(dir, "search", "2026-03-20.jsonl")))

	err := files.CatchUp(stream(entry(0, "guard.write_deny"), entry(0, "search.query"), entry(0, "save.complete")), Info)

	require.ErrorContains(t, err, "guard is a symlink")
	require.ErrorContains(t, err, "not a regular file")
	assert.Equal(t, map[string]int{"guard/2026-03-20.jsonl": 1}, lineCounts(t, outside))
	assert.FileExists(t, filepath.Join(dir, "save", "2026-03-20.jsonl"))
}

func TestPruneRemovesOnlyTheFilesOfPastDays(t *testing.T) {
	files, dir := open(t)
	for _, name := range []string{"2026-03-18.jsonl", "2026-03-19.jsonl", "2026-03-20.jsonl", "notes.jsonl", "2026-03-01.txt"} {
		write(t, dir, "retrieval", name)
	}
	removed, err := files.Prune(noon)
	require.NoError(t, err)
	assert.Equal(t, 2, removed)
	assert.Equal(t, map[string]int{"retrieval/2026-03-20.jsonl": 1, "retrieval/notes.jsonl": 1, "retrieval/2026-03-01.txt": 1}, lineCounts(t, dir))
}

func TestAPersonsOwnFilesAreNeitherPrunedNorWrittenNorHidden(t *testing.T) {
	files, dir := open(t)
	const mine = `{"weather": "fine"}` + "\n"
	theirs := []string{write(t, dir, "diary", "2020-01-01.jsonl"), write(t, dir, "save", "2026-03-20.jsonl")}
	for _, path := range theirs {
		require.NoError(t, os.WriteFile(path, []byte(mine), 0o600))
	}
	ignore := filepath.Join(dir, ".gitignore")
	require.NoError(t, os.WriteFile(ignore, []byte("*\n"), 0o600)) // as the first release left it
	write(t, dir, ".cursor")

	require.ErrorContains(t, files.CatchUp(stream(entry(0, "save.complete"), entry(0, "search.query")), Info), "not a log of daybook's")
	rules, err := os.ReadFile(ignore)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(string(rules), "/.cursor\n/search/????-??-??.jsonl\n/.gitignore\n"), string(rules))

	removed, err := files.Prune(noon.AddDate(1, 0, 0))
	require.NoError(t, err)
	assert.Equal(t, 1, removed)
	for _, path := range theirs {
		text, _ := os.ReadFile(path)
		assert.JSONEq(t, mine, string(text))
	}
}

func TestPruneNeverLeavesItsFolder(t *testing.T) {
	files, dir := open(t)
	victim := write(t, t.TempDir(), "retrieval", "2020-01-01.jsonl")

	// The folder of logs is swapped after it was opened, and one inside it for as long as pruning runs.
	moved := dir + ".moved"
	require.NoError(t, os.Rename(dir, moved))
	require.NoError(t, os.Symlink(filepath.Dir(filepath.Dir(victim)), dir))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range 500 {
			family := filepath.Join(moved, "retrieval")
			assert.NoError(t, os.Mkdir(family, 0o700))
			assert.NoError(t, os.Remove(family))
			assert.NoError(t, os.Symlink(filepath.Dir(victim), family))
			assert.NoError(t, os.Remove(family))
		}
	}()
	for swapped := false; !swapped; {
		select {
		case <-done:
			swapped = true
		default:
		}
		removed, _ := files.Prune(noon) // a folder that changes under it is an error, and no more
		assert.Zero(t, removed)
	}
	assert.FileExists(t, victim)

	_, err := Open(strings.TrimSuffix(dir, filepath.FromSlash(Dir)))
	assert.ErrorContains(t, err, "logs is a symlink")
}
