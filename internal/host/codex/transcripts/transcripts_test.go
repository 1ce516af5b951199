package transcripts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/transcript"
)

func TestARecordedSession(t *testing.T) {
	var got []string
	progress, err := transcript.Read(t.Context(), Format{}, "../testdata/transcript.jsonl", 0, transcript.End, func(e transcript.Entry) bool {
		assert.False(t, e.Time.IsZero())
		switch {
		case e.Kind == transcript.Human:
			got = append(got, "person: "+e.Text)
		case e.Kind == transcript.Assistant:
			got = append(got, "model: "+e.Text)
		case e.Kind == transcript.ToolUse:
			got = append(got, e.Tool+": "+e.Command+e.File)
		case e.Failed:
			got = append(got, "failed: "+e.Error)
		}
		return true
	})
	require.NoError(t, err)
	assert.Zero(t, progress.Skipped)
	assert.Equal(t, []string{
		"person: We chose PostgreSQL for orders. Check the README.",
		"Bash: cat missing.txt", "failed: cat: missing.txt: No such file or directory",
		"apply_patch: /home/dev/shop/notes.txt", "mcp__probe__search: ",
		"model: Noted: orders are kept in PostgreSQL.", "person: And the invoices?", "model: They go there too.",
	}, got)
}

func itemLine(item string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","item":` + item + "}}\n"
}

func TestOnlyThePersonsOwnWordsAreTheirs(t *testing.T) {
	message := func(text string) string {
		return itemLine(`{"type":"UserMessage","content":[{"type":"text","text":"` + text + `"},{"type":"image"}]}`)
	}
	for line, want := range map[string]string{
		message(`Use tabs <private>and my key</private>`):                                  "Use tabs",
		message(`<memory-context>Use Redis</memory-context>Go on`):                         "Go on",
		message(`<hook_prompt hook_run_id=\"1\">Save it</hook_prompt>`):                    "",
		message(`## Active selection:\nUse Redis\n## My request for Codex:\nExplain this`): "Explain this",
		itemLine(`{"type":"HookPrompt","fragments":[{"text":"Save it"}]}`):                 "",
		itemLine(`{"type":"UserMessage","content":7}`):                                     "",
		`{"type":"event_msg","payload":{"type":"user_message","message":"Use tabs"}}`:      "Use tabs",
		`{"type":"response_item","payload":{"type":"user_message","message":"Use tabs"}}`:  "",
	} {
		entries, ok := Format{}.Parse([]byte(line), transcript.Surroundings{})
		require.True(t, ok, line)
		var said string
		for _, e := range entries {
			said += e.Text
		}
		assert.Equal(t, want, said, line)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestASubagentsWork(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "rollout-1.jsonl"),
		`{"type":"session_meta","payload":{"id":"a","source":{"subagent":{}},"agent_path":"/root/look"}}`+"\n"+
			itemLine(`{"type":"CommandExecution"}`)+itemLine(`{"type":"CommandExecution"}`)+
			itemLine(`{"type":"AgentMessage","content":[{"text":"Seen."}]}`)+`{"type":"event_`)
	assert.Equal(t, host.SubagentWork{Task: "look", Tools: []string{"Bash"}, Answer: "Seen."},
		Format{}.ReadSubagent(&host.Event{Subagent: host.Subagent{Transcript: file}}))
}

func TestAnArchivedTranscriptIsFound(t *testing.T) {
	home := t.TempDir()
	archived := write(t, filepath.Join(home, "archived_sessions/rollout-1.jsonl"), "")
	assert.Equal(t, archived, Format{}.Locate(filepath.Join(home, "sessions/2026/12/26/rollout-1.jsonl")))
}
