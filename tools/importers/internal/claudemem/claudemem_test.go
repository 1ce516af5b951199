package claudemem

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

const sample = `
CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, merged_into_project, type, title, subtitle,
	narrative, text, facts, concepts, files_read, files_modified, created_at, created_at_epoch);
CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, memory_session_id, project, request, learned, completed, next_steps, created_at_epoch);
CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id, memory_session_id);
INSERT INTO observations VALUES
	(1, 'm1', 'shop', NULL, 'decision', 'Queue labels', 'Printing is slow', 'Labels go through NATS.', NULL,
		'["Retries are free"]', '["trade-off"]', '["a.go"]', '["queue.go", "/etc/hosts"]', NULL, 1767225600000),
	(2, 'm1', 'shop-tree', 'shop', 'bugfix', NULL, NULL, NULL, 'Raise the pool size.', 'not JSON', NULL, NULL, NULL, '2026-01-02T00:00:00.000Z', NULL),
	(3, 'm1', 'shop', NULL, 'sensitive', 'Salaries', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(4, 'm1', 'shop', NULL, 'discovery', NULL, NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL),
	(5, 'm2', 'blog', NULL, 'discovery', 'Feeds are cached', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1767225600);
INSERT INTO session_summaries VALUES
	(1, 'm1', 'shop', 'Queue labels', 'NATS is enough', 'The queue', 'Tests', 1767225600000),
	(2, 'm1', 'shop', 'Test it', NULL, 'The tests', 'Deploy', 1767225700000);
INSERT INTO sdk_sessions VALUES (1, 'host-1', 'm1');`

// create returns a database in WAL mode, with its writer still connected and every row in the log.
func create(t *testing.T, sql string) (path string, writer *sqlite3.Conn) {
	t.Helper()
	path = filepath.Join(t.TempDir(), File)
	writer, err := sqlite3.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, writer.Close()) })
	require.NoError(t, writer.Exec("PRAGMA journal_mode = WAL;"+sql))
	return path, writer
}

func names(t *testing.T, path string, o Options) (read, skipped []string) {
	t.Helper()
	items, err := Read(t.Context(), path, o)
	require.NoError(t, err)
	for _, item := range items {
		if item.Skipped != nil {
			skipped = append(skipped, item.Name+": "+item.Skipped.Error())
		} else {
			read = append(read, item.Name)
		}
	}
	return read, skipped
}

func TestRowsBecomeMemories(t *testing.T) {
	path, _ := create(t, sample)
	items, err := Read(t.Context(), path, Options{Here: "shop"})
	require.NoError(t, err)

	want := source.New("observation 1", "claude-mem observation 1@2026-01-01T00:00:00Z", events.CategoryDecision, "Queue labels", &events.Decision{
		Status: "accepted", Context: "Printing is slow", Decision: "Labels go through NATS.", Rationale: []string{"Retries are free"},
	})
	want.Record.CreatedAt, want.Record.RelatedFiles = "2026-01-01T00:00:00Z", []string{"queue.go"}
	want.Record.Tags = []string{"claude-mem", "decision", "trade-off"}
	assert.Equal(t, want, items[0])

	assert.Equal(t, []string{"Raise the pool size.", "not JSON"}, items[1].Record.Content.(*events.Runbook).Steps)
	assert.Equal(t, "2026-01-02T00:00:00Z", items[1].Record.CreatedAt)

	assert.Equal(t, &events.SessionSummary{
		Goal: "Queue labels\nTest it", Outcome: "partial", Completed: []string{"The queue", "The tests"},
		NextActions: []string{"Deploy"}, KeyChanges: []string{"NATS is enough"},
	}, items[4].Record.Content)
	assert.Equal(t, "host-1", items[4].Notes.Session)
}

func TestChoosingRows(t *testing.T) {
	path, _ := create(t, sample)
	read, skipped := names(t, path, Options{Here: "Shop"})
	assert.Equal(t, []string{"observation 1", "observation 2", "summary 1"}, read)
	assert.Equal(t, []string{
		"observation 3: it is marked sensitive; --sensitive includes it",
		"observation 4: it has no text",
		"project blog: 1 row of another project; --from chooses it",
	}, skipped)

	read, _ = names(t, path, Options{From: []string{"blog", "shop"}, Sensitive: true})
	assert.Equal(t, []string{"observation 1", "observation 2", "observation 3", "observation 5", "summary 1"}, read)

	_, err := Read(t.Context(), path, Options{Here: "other"})
	require.EqualError(t, err, `it has no project "other"; choose with --from among: blog, shop`)
}

func TestAnEarlyDatabaseLacksColumnsAndTables(t *testing.T) {
	path, _ := create(t, `CREATE TABLE observations (id INTEGER PRIMARY KEY, project, type, text); INSERT INTO observations VALUES (7, 'blog', 'plot', 'Feeds are cached')`)
	read, _ := names(t, path, Options{Here: "other"})
	assert.Equal(t, []string{"observation 7"}, read)
}

func TestNothingInOrBesideTheDatabaseChanges(t *testing.T) {
	path, writer := create(t, sample)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	contents := func(dir string) map[string]string {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		files := map[string]string{}
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			require.NoError(t, err)
			files[entry.Name()] = string(data)
		}
		return files
	}
	for _, sidecars := range []int{2, 0} {
		if sidecars == 0 {
			require.NoError(t, writer.Close())
		}
		before := contents(filepath.Dir(path))
		require.Len(t, before, 1+sidecars)
		read, _ := names(t, path, Options{Here: "shop"})
		assert.Len(t, read, 3)
		assert.Equal(t, before, contents(filepath.Dir(path)))
		assert.Empty(t, contents(temp), "the copy is removed")
	}
}

func TestAFileThatIsWrittenWhileItIsCopiedIsNoticed(t *testing.T) {
	path, writer := create(t, sample)
	err := unchanged(path+"-wal", func() error { return writer.Exec(`DELETE FROM observations`) })
	require.ErrorIs(t, err, errBusy)
}

func TestOtherFilesAreRefused(t *testing.T) {
	path, writer := create(t, `CREATE TABLE places (url)`)
	_, err := Read(t.Context(), path, Options{})
	require.ErrorContains(t, err, "not claude-mem's")

	require.NoError(t, writer.Close())
	require.NoError(t, os.WriteFile(path, []byte(Magic+"and then nothing of the kind"), 0o600))
	_, err = Read(t.Context(), path, Options{})
	require.ErrorContains(t, err, "the database cannot be read")

	require.NoError(t, os.Truncate(path, maxFileBytes+1))
	_, err = Read(t.Context(), path, Options{})
	require.ErrorContains(t, err, "limit of 4 GiB")
}

func TestPathsInsideTheProjectBecomeRelative(t *testing.T) {
	root := filepath.ToSlash(filepath.Join(t.TempDir(), "shop"))
	require.NoError(t, os.MkdirAll(root+"/src/feature", 0o700))
	require.NoError(t, os.WriteFile(root+"/src/feature/a.go", nil, 0o600))
	for _, c := range []struct{ project, file, want string }{
		{"shop", root + "/gone.go", "gone.go"},
		{"shop", root + "/trees/fix/b.go", "b.go"},
		{"shop", root + "-old/b.go", ""},
		{"shop", root + "/../b.go", ""},
		{"shop", "/etc/shop/config.yml", ""},
		{"shop", "~/.zshrc", ""},
		{"shop", "/home/shop/shop/src/feature/a.go", "src/feature/a.go"},
		{"shop", `C:\code\shop\src\feature\a.go`, "src/feature/a.go"},
		{"shop/feature", root + "/src/feature/a.go", "src/feature/a.go"},
		{"shop/feature", root + "/trees/feature/b.go", "b.go"},
		{"shop/feature", "/work/feature/src/b.go", "src/b.go"},
	} {
		r := row{"project": c.project, "files_read": c.file}
		assert.Equal(t, present(c.want), r.files("files_read", []string{root, root + "/trees/fix"}), c.file)
	}
}

func TestAWorktreesRowsBelongToItsProject(t *testing.T) {
	const table = `CREATE TABLE observations (project, title); INSERT INTO observations VALUES ('shop', 'A'), ('shop/feature', 'B')`
	path, _ := create(t, table)
	read, _ := names(t, path, Options{Here: "renamed"})
	assert.Equal(t, []string{"observation 1", "observation 2"}, read)

	path, _ = create(t, table+`, ('shopping/feature', 'C')`)
	read, _ = names(t, path, Options{Here: "shop"})
	assert.Equal(t, []string{"observation 1", "observation 2"}, read)
	read, _ = names(t, path, Options{From: []string{"shop/feature"}})
	assert.Equal(t, []string{"observation 2"}, read)
}
