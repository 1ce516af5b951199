package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

// Each folder of testdata/golden is a journal that a release of that format wrote, with what it then
// showed. A folder is never regenerated: if this test fails, a promise to users is broken.
func TestGoldenJournals(t *testing.T) {
	t.Parallel()
	goldens, err := filepath.Glob("testdata/golden/format*")
	require.NoError(t, err)
	require.NotEmpty(t, goldens)
	for _, golden := range goldens {
		golden, err := filepath.Abs(golden)
		require.NoError(t, err)
		t.Run(filepath.Base(golden)+" from the stream", func(t *testing.T) {
			s := newSandbox(t)
			require.NoError(t, os.CopyFS(filepath.Join(journalDir(s), "store"), os.DirFS(filepath.Join(golden, "store"))))
			checkGolden(t, s, golden)
		})
		t.Run(filepath.Base(golden)+" from a backup", func(t *testing.T) {
			s := newSandbox(t)
			s.Run("daybook", "recover", filepath.Join(golden, "backup.daybook"))
			checkGolden(t, s, golden)
		})
	}
}

func checkGolden(t *testing.T, s *sandbox.Sandbox, golden string) {
	s.Run("daybook", "replay")
	shown, written := files(t, filepath.Join(golden, "views")), files(t, s.Path(memoryDir))
	if _, ok := shown[".gitignore"]; ok { // It is no view, and the first release's hid too much.
		shown[".gitignore"] = written[".gitignore"]
	}
	assert.Equal(t, shown, written)

	head := strings.TrimSpace(s.Read(filepath.Join(golden, "head")))
	verified := sandbox.JSON[api.Verified](s, "verify", "--head", head)
	assert.True(t, verified.OK)
	assert.Equal(t, head, verified.Head, "opening it appended nothing")

	if cues, err := os.ReadFile(filepath.Join(golden, "cues.json")); err == nil { // no view has them
		var byID map[string][]string
		require.NoError(t, json.Unmarshal(cues, &byID))
		for id, want := range byID {
			assert.Equal(t, want, sandbox.JSON[api.Shown](s, "show", id).Cues, id)
		}
		assert.Equal(t, 1, sandbox.JSON[api.Status](s, "status").Cues.Missing, "only the reworded memory lacks cues")
	}

	// Later releases may add fields to a line, so only those that the golden file has are compared.
	want := strings.Split(strings.TrimSpace(s.Read(filepath.Join(golden, "audit.jsonl"))), "\n")
	got := strings.Split(strings.TrimSpace(s.Run("daybook", "--json", "audit")), "\n")
	require.Len(t, got, len(want))
	for i := range want {
		assert.Subset(t, fieldsOf(t, got[i]), fieldsOf(t, want[i]))
	}
}

func fieldsOf(t *testing.T, line string) (fields map[string]json.RawMessage) {
	require.NoError(t, json.Unmarshal([]byte(line), &fields))
	return fields
}
