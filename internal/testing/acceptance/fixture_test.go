//go:build unix

package acceptance

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/testing/sandbox"
)

// A wait is long enough for the busiest machine. Only a failure lasts that long.
const wait, poll = 2 * time.Minute, 10 * time.Millisecond

const memoryDir = ".claude/memory/"

func newSandbox(t *testing.T) *sandbox.Sandbox {
	t.Parallel()
	return sandbox.New(t)
}

func journalDir(s *sandbox.Sandbox) string { return s.Path(".git/daybook") }
func servicePID(s *sandbox.Sandbox) int    { return client.ReadInfo(journalDir(s)).PID }

func save(s *sandbox.Sandbox, sentence string) api.Written {
	return sandbox.JSON[api.Written](s, "save", "-c", "decision", sentence)
}

func list(s *sandbox.Sandbox, status string) []*events.Record {
	return sandbox.JSON[[]*events.Record](s, "list", "--status", status)
}

// waitForService waits for all background work, and returns the length of the journal.
func waitForService(s *sandbox.Sandbox) uint64 { return sandbox.JSON[api.WaitResult](s, "wait").Seq }

// together runs n commands at once.
func together(n int, run func(i int) sandbox.Result) []sandbox.Result {
	results := make([]sandbox.Result, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { results[i] = run(i) })
	}
	all.Wait()
	return results
}

// files returns the text of each regular file under dir.
func files(t require.TestingT, dir string) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		found[path] = string(data)
		return err
	}))
	return found
}

// summary returns the file of the nth session's summary.
func summary(n int) string {
	return fmt.Sprintf(`{"title": "Session %d", "created_at": %q,
		"content": {"goal": "Goal %[1]d", "outcome": "success", "completed": [], "next_actions": []}}`,
		n, sandbox.Epoch.AddDate(0, 0, n-100).Format(time.RFC3339))
}
