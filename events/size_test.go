package events

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each case grows a file until it is the largest that is taken in. Whatever is then made of it can be read back.
func TestEveryViewCanBeReadAgain(t *testing.T) {
	const frame = `{"title":"T","content":{"status":"accepted","decision":"d","context":"CONTEXT","rationale":[LIST"r"]}}`
	for name, grow := range map[string]func(n int) string{
		"one long text": func(n int) string {
			return strings.NewReplacer("CONTEXT", strings.Repeat("x", n), "LIST", "").Replace(frame)
		},
		"many short texts": func(n int) string { return strings.Replace(frame, "LIST", strings.Repeat(`"r",`, n), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			var largest *Record
			n := 0
			for step := MaxRecordBytes; step > 0; step /= 2 {
				if r, err := ParseView([]byte(grow(n+step)), CategoryDecision, strings.Repeat("a", maxSlug)); err == nil {
					largest, n = r, n+step
				} else {
					require.ErrorIs(t, err, ErrTooLarge)
				}
			}
			cmd := Command{Now: 1_800_000_000_000, Reason: strings.Repeat("\x01", 4096)}
			e, err := cmd.Adopt(nil, largest, nil)
			require.NoError(t, err)
			e.Lamport = 1
			m := Apply(nil, &e)
			largestAdopted, err := ParseView(m.View(), CategoryDecision, m.Record.ID)
			require.NoError(t, err)
			assert.True(t, largestAdopted.Equal(m.Record))

			for _, move := range []Type{MemoryRetired, MemoryRestored, MemoryArchived} {
				e, err := cmd.Move(m, move)
				require.NoError(t, err)
				e.Lamport = m.Head.Lamport + 1
				m = Apply(m, &e)
				require.Greater(t, len(m.View()), MaxRecordBytes)
				read, err := ParseView(bytes.ReplaceAll(m.View(), []byte("\n"), []byte("\r\n")), CategoryDecision, m.Record.ID)
				require.NoError(t, err, move)
				assert.True(t, read.Equal(m.Record), move)
				require.NoError(t, json.Unmarshal(m.View(), new(Record)))
			}
		})
	}
}
