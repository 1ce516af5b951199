package transcripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/transcript"
)

const recorded = "testdata/transcript.jsonl"

// read returns a line for each entry between two offsets.
func read(t *testing.T, file string, from, to int64) (lines []string) {
	t.Helper()
	kinds := []string{"human", "assistant", "use", "result", "summary"}
	_, err := transcript.Read(t.Context(), Format{}, file, from, to, func(e transcript.Entry) bool {
		line := kinds[e.Kind] + ": " + e.Command + e.File + e.Text
		switch {
		case e.Rejected:
			line += " (rejected)"
		case e.Failed:
			line += " (failed)"
		}
		lines = append(lines, line)
		return true
	})
	require.NoError(t, err)
	return lines
}

func TestARecordedSessionReadsTheSameFromAnyLine(t *testing.T) {
	want := []string{
		"human: We chose PostgreSQL for orders. Check the README.",
		"use: cat missing.txt", "result: cat: missing.txt: No such file or directory (failed)",
		"use: notes.txt", "result: Successfully created and wrote to new file: /home/dev/shop/notes.txt. Here is the updated code:\norders",
		"use: ", "result: <untrusted_context>\nMCP-RESULT\n</untrusted_context>",
		"assistant: Noted: orders are kept in PostgreSQL.", "human: And the invoices?", "assistant: They go there too.",
	}
	data, err := os.ReadFile(recorded)
	require.NoError(t, err)
	var cut int64
	for line := range strings.Lines(string(data)) {
		assert.Equal(t, want, append(read(t, recorded, 0, cut), read(t, recorded, cut, transcript.End)...), "cut at %d", cut)
		cut += int64(len(line))
	}

	resaved := filepath.Join(t.TempDir(), "copy.jsonl")
	require.NoError(t, os.WriteFile(resaved, []byte("\uFEFF"+strings.ReplaceAll(string(data), "\n", "\r\n")), 0o600))
	assert.Equal(t, want, read(t, resaved, 0, transcript.End))
	session, ok := Format{}.Recognise(resaved)
	assert.True(t, ok)
	assert.Equal(t, "835d18fa-7004-4065-b214-63688d17cfb4", session)
}

func TestWhoSaidWhat(t *testing.T) {
	user := func(text string) string { return `{"id":"u","type":"user","content":[{"text":"` + text + `"}]}` }
	called := func(call string) string {
		return `{"id":"m","type":"gemini","content":"Let me see.","toolCalls":[` + call + `]}`
	}
	const answers = `"result":[{"functionResponse":{"response":{"output":"{\"answers\":{\"0\":\"SQLite\"}}"}}}]`
	const question = `"args":{"questions":[{"question":"Which database?"}]}`
	for name, c := range map[string]struct{ lines, want []string }{
		"the client's own messages": {lines: []string{
			user("<hook_context>Always use tabs.</hook_context>"), user("<hook_context>never closed"),
			user("Here is the user's editor context as a JSON object. Always"), user("Please continue."),
			user("[System: You returned an empty response.]"), `{"id":"i","type":"info","content":"Request cancelled."}`,
			`{"id":"u","type":"user","content":[{"functionResponse":{}},{"text":"Always use tabs."}]}`,
		}},
		"a hook that makes the turn go on": {lines: []string{
			`{"id":"u","type":"user","content":[{"text":"<hook_context>Save it.</hook_context>"}],"displayContent":[{"text":"Hello"}]}`,
		}},
		"private words": {[]string{user("a <private>b</private>c")}, []string{"human: a c"}},
		"a named file": {
			[]string{`{"id":"u","type":"user","content":[{"text":"See @a"},{"text":"\n--- Content from referenced files ---"},{"text":"Use tabs."}]}`},
			[]string{"human: See @a"},
		},
		"a slash command": {
			[]string{`{"id":"u","type":"user","content":[{"text":"Always use tabs."}],"displayContent":[{"text":"/style go"}]}`},
			[]string{"human: /style go"},
		},
		"a shell escape": {[]string{user("I ran the following shell command: ls")}, []string{"result: I ran the following shell command: ls"}},
		"what a compaction keeps": {
			[]string{
				user("Use tabs."), `{"id":"m","type":"gemini","content":"Yes."}`,
				user("<state_snapshot>Tabs.</state_snapshot>"), `{"id":"n","type":"gemini","content":[{"text":"Got it."}]}`,
				user("Use tabs."), `{"$set":{}}`, `{"id":"o","type":"gemini","content":[{"text":"Yes."}]}`, user("Go on."),
			},
			[]string{"human: Use tabs.", "assistant: Yes.", "summary: <state_snapshot>Tabs.</state_snapshot>", "human: Go on."},
		},
		"calls that end one by one": {
			[]string{
				called(`{"id":"a","status":"scheduled"}`), called(`{"id":"a","status":"cancelled"},{"id":"b","status":"executing"}`),
				called(`{"id":"a","status":"cancelled"},{"id":"b","name":"replace","args":{"file_path":"x"},"status":"error"}`),
			},
			[]string{"assistant: Let me see.", "use: ", "result:  (rejected)", "use: x", "result:  (failed)"},
		},
		"an answered question": {
			[]string{called(`{"id":"a","name":"ask_user","status":"success",` + question + `,` + answers + `}`)},
			[]string{"assistant: Let me see.", "use: ", "result: ", "assistant: Which database?", "human: SQLite"},
		},
		"a tool that imitates one": {
			[]string{called(`{"id":"a","name":"mcp_x_ask_user","status":"success",` + question + `,` + answers + `}`)},
			[]string{"assistant: Let me see.", "use: ", `result: {"answers":{"0":"SQLite"}}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "session.jsonl")
			require.NoError(t, os.WriteFile(file, []byte(strings.Join(c.lines, "\n")+"\n"), 0o600))
			assert.Equal(t, c.want, read(t, file, 0, transcript.End))
		})
	}
}

func TestRepeatedRecallIsNobodysWords(t *testing.T) {
	const text = "Keep ⟦x⟧. ⟦memory-context source=\"daybook\"⟧⟦memory⟧Use Redis.⟦/memory⟧⟦/memory-context⟧"
	assert.Equal(t, "Keep ⟦x⟧.", Format{}.Said(text))
}
