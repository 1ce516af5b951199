package hookapi

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The limits of host.ReadPayload.
const maxInput, longBody = 16 << 20, 32 << 10

// write returns a call of Write whose path comes after its body.
func write(body string) string {
	quoted, _ := json.Marshal(body)
	return `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content" : ` + string(quoted) + `,"file_path":"/p/a.json"}}`
}

func TestDecodeReadsPastABodyOfAnySize(t *testing.T) {
	in, event, err := Decode(strings.NewReader(write(strings.Repeat("a \"line\" of {text}\n", 1<<20))))
	require.NoError(t, err)
	assert.Equal(t, "/p/a.json", in.ToolInput.File)
	assert.Equal(t, write(""), string(event))
}

func TestDecodeFindsTheEndOfABodyWhereverItsEscapesFall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := strings.Repeat(rapid.SampledFrom([]string{"x", `\`}).Draw(t, "filler"), longBody-rapid.IntRange(0, 60).Draw(t, "short")) +
			rapid.StringMatching(`[\\"}x]{0,60}`).Draw(t, "end")
		in, _, err := Decode(strings.NewReader(write(body)))
		require.NoError(t, err)
		require.Equal(t, "/p/a.json", in.ToolInput.File)
	})
}

func TestDecodeKeepsOtherLongText(t *testing.T) {
	prompt := strings.Repeat("word ", longBody)
	in, _, err := Decode(strings.NewReader(`{"source":"content","prompt":"` + prompt + `"}`))
	require.NoError(t, err)
	assert.Equal(t, prompt, in.Prompt)

	_, _, err = Decode(strings.NewReader(`{"prompt":"` + strings.Repeat("x", maxInput) + `"}`))
	assert.ErrorContains(t, err, "larger")
}

func TestDecodeSkipsAnotherToolsArguments(t *testing.T) {
	for _, arguments := range []string{`{"command":["ls"],"file_path":7}`, `"text"`, `[1]`, `null`} {
		in, _, err := Decode(strings.NewReader(`{"tool_input":` + arguments + `,"error":{"code":1},"tool_name":"mcp__other__run"}`))
		require.NoError(t, err, arguments)
		assert.Equal(t, Input{Tool: "mcp__other__run"}, in)
	}
}

func TestDecodeDoesNotWaitForTheEndOfInput(t *testing.T) {
	in, _, err := Decode(io.MultiReader(strings.NewReader(`{"session_id":"}"}`), iotest.ErrReader(io.ErrNoProgress)))
	require.NoError(t, err)
	assert.Equal(t, "}", in.Session)
}

// FuzzDecode holds Decode to encoding/json, on events as Claude Code sends them and whatever they mutate into.
func FuzzDecode(f *testing.F) {
	samples, err := filepath.Glob("testdata/*.json")
	require.NoError(f, err)
	require.NotEmpty(f, samples)
	for _, sample := range samples {
		data, err := os.ReadFile(sample)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add([]byte(write(`\"\\`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, event, err := Decode(bytes.NewReader(data))
		if err == nil {
			require.True(t, json.Valid(event))
		}
		var want Input
		if len(data) < longBody && bytes.HasPrefix(data, []byte("{")) && json.Unmarshal(data, &want) == nil {
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	})
}

func BenchmarkDecodeHugeWrite(b *testing.B) {
	event := write(strings.Repeat("\tfmt.Println(\"a line of code\", number)\n", 1<<18))
	b.SetBytes(int64(len(event)))
	for b.Loop() {
		_, _, err := Decode(strings.NewReader(event))
		require.NoError(b, err)
	}
}
