package adapters

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/transcript"
)

// A lesson tells a call that worked from one that failed by its arguments.
func TestACallOfAnyToolHasItsShortArguments(t *testing.T) {
	const arguments = `{"query":"orders<private>x</private>","limit":3,"tags":["a"]}`
	for id, line := range map[string]string{
		"":        `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"find","input":` + arguments + `}]}}`,
		"codex":   `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","tool":"find","arguments":` + arguments + `}}}`,
		"gemini":  `{"id":"m","type":"gemini","toolCalls":[{"id":"1","name":"find","status":"success","args":` + arguments + `}]}`,
		"copilot": `{"type":"tool.execution_start","data":{"toolName":"find","arguments":` + arguments + `}}`,
	} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(line+"\n"), 0o600))
		var inputs string
		_, err := transcript.Read(t.Context(), All().For(id), path, 0, transcript.End, func(e transcript.Entry) bool {
			inputs += e.Input
			return true
		})
		require.NoError(t, err)
		assert.Equal(t, "limit=3 query=orders", inputs, id)
	}
}
