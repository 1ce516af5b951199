package transcripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/transcript"
)

const recorded = "../testdata/transcript.jsonl"

func read(t *testing.T, text string) map[transcript.Kind][]transcript.Entry {
	t.Helper()
	path := filepath.Join(t.TempDir(), "events.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	entries := map[transcript.Kind][]transcript.Entry{}
	progress, err := transcript.Read(t.Context(), Format{}, path, 0, transcript.End, func(e transcript.Entry) bool {
		entries[e.Kind] = append(entries[e.Kind], e)
		return true
	})
	require.NoError(t, err)
	assert.Zero(t, progress.Skipped)
	return entries
}

func texts(entries []transcript.Entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Text)
	}
	return all
}

func TestARealSession(t *testing.T) {
	data, err := os.ReadFile(recorded)
	require.NoError(t, err)
	for _, text := range []string{string(data), "\uFEFF" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		entries := read(t, text)
		assert.Equal(t, []string{"We chose PostgreSQL for orders. Check the README.", "And the invoices?"}, texts(entries[transcript.Human]))
		assert.Equal(t, []string{"Noted: orders are kept in PostgreSQL.", "They go there too."}, texts(entries[transcript.Assistant]))
		uses, results := entries[transcript.ToolUse], entries[transcript.ToolResult]
		require.Len(t, uses, 4)
		require.Len(t, results, 4)
		assert.Equal(t, "cat missing.txt", uses[0].Command)
		assert.Equal(t, "cat: missing.txt: No such file or directory", results[0].Error)
		assert.Equal(t, "/home/dev/shop/notes.txt", uses[1].File)
		assert.False(t, results[1].Failed)
	}

	session, ok := Format{}.Recognise(recorded)
	assert.True(t, ok)
	assert.Equal(t, "4cbdb913-0f77-4d74-978d-3718f844c4a5", session)
	_, ok = Format{}.Recognise("../testdata/Stop.json")
	assert.False(t, ok)

	e := host.Event{Transcript: recorded, Subagent: host.Subagent{ID: "0e981879-d86f-4ec1-9e02-6bb5c2529b5b"}}
	assert.Equal(t, host.SubagentWork{Answer: "A shop."}, Format{}.ReadSubagent(&e))
}

func TestOnlyThePersonsWordsAreHuman(t *testing.T) {
	entries := read(t, `{"type":"user.message","data":{"content":"From a skill","source":"skill-pdf"}}
{"type":"user.message","data":{"content":"Keep going","isAutopilotContinuation":true}}
{"type":"user.message","data":{"content":"For a subagent"},"agentId":"a"}
{"type":"hook.end","data":{"hookType":"agentStop","output":{"decision":"block","reason":"Always use tabs"}}}
{"type":"user.message","data":{"content":"Typed meanwhile","delivery":"queued"}}
{"type":"user.message","data":{"content":"Always use tabs","delivery":"queued"}}
{"type":"user.message","data":{"content":"<system_reminder>Save it</system_reminder>"}}
{"type":"user.message","data":{"content":"Mine<memory-context>recalled</memory-context>"}}
{"type":"session.compaction_complete","data":{"summaryContent":"So far"}}
`)
	assert.Equal(t, []string{"Typed meanwhile", "Mine"}, texts(entries[transcript.Human]))
	assert.Equal(t, []string{"So far"}, texts(entries[transcript.Summary]))
}
