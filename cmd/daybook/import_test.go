package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/notice"
	"daybook/internal/testing/sandbox"
)

// addDatabase gives the user a claude-mem database whose writer is still connected, and returns its folder.
func addDatabase(t *testing.T, s *sandbox.Sandbox, rows string) string {
	t.Helper()
	dir := filepath.Join(s.Home, ".claude-mem")
	require.NoError(t, os.Mkdir(dir, 0o700))
	db, err := sqlite3.Open(filepath.Join(dir, "claude-mem.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	require.NoError(t, db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE observations (id INTEGER PRIMARY KEY, project DEFAULT 'project', type DEFAULT 'decision', title, narrative);
		CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, project DEFAULT 'project', memory_session_id, request, created_at_epoch);`+rows))
	return dir
}

// An agent's session may create 20 memories, which does not bind an import that it runs.
func TestADryRunForetellsAnImportOfSeveralBatches(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Env = append(s.Env, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s1")
	dir := addDatabase(t, s, `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 529)
		INSERT INTO observations (title, narrative) SELECT 'Rule ' || (i % 520 % 510), 'Limit ' || (i % 520) FROM n`)

	foretold := sandbox.JSON[api.ImportReport](s, "import", dir, "--dry-run")
	assert.Empty(t, s.Run("daybook", "audit"))
	report := sandbox.JSON[api.ImportReport](s, "import", dir)
	assert.Equal(t, foretold.Items, report.Items)
	assert.Equal(t, []int{520, 10}, []int{report.Created, report.Skipped})
	assert.Equal(t, "rule-0-2", report.Items[510].ID)
	assert.Equal(t, "rule-0 already says this", report.Items[520].Reason)
	assert.Equal(t, 530, sandbox.JSON[api.ImportReport](s, "import", dir).Unchanged)
	assert.Contains(t, notice.NewBoard(s.Path(".git/daybook"), nil).Take(10), `Claude imported memories. See "daybook audit --actor import".`)
}

func TestImportedSummariesBeyondTheWindowAreRetiredWithAWarning(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "session_summary", "Today")
	dir := addDatabase(t, s, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 7)
		INSERT INTO session_summaries (memory_session_id, request, created_at_epoch) SELECT i, 'Day ' || i, 1700000000000 + i * 1000 FROM n`)

	assert.Contains(t, s.Try("", "daybook", "import", dir).Stderr, "only the newest 5 in sessions stay active")
	s.Run("daybook", "wait")
	var active []string
	for _, r := range sandbox.JSON[[]*events.Record](s, "list") {
		active = append(active, r.ID)
	}
	assert.Equal(t, []string{"day-4", "day-5", "day-6", "day-7", "today"}, active)
	assert.Equal(t, 7, sandbox.JSON[api.ImportReport](s, "import", dir).Unchanged)
}

// The title's limit falls within the secret, and an id or a tag would have it in lower case.
func TestAnImportedSecretReachesNoFile(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	const telling = "x7Kq2LmN9pRs4TuV8wYz"
	token := "ghp_" + telling + "1AbC5dEf3GhJ6kMn"
	s.Write(filepath.Join(s.Dir, "adr", "README.md"),
		fmt.Sprintf("# %s %s\nStatus: accepted\nTags: %[2]s\n## Decision\nDeploy with %[2]s.", strings.Repeat("a", 90), token))

	for _, status := range []string{api.StatusCreated, api.StatusUnchanged} {
		assert.Equal(t, status, sandbox.JSON[api.ImportReport](s, "import", filepath.Join(s.Dir, "adr")).Items[0].Status)
	}
	assert.Contains(t, s.Run("daybook", "export"), "Deploy with [REDACTED].")
	assert.Contains(t, s.Run("daybook", "audit", "--json"), `"redacted":["github-pat"]`)
	s.Run("daybook", "stop")
	for _, root := range []string{s.Project, s.Home} {
		require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				assert.NotContains(t, strings.ToLower(path+s.Read(path)), strings.ToLower(telling), path)
			}
			return err
		}))
	}
}
