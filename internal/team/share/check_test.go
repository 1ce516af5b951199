package share

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

const (
	record = `{
"category": "decision", "title": "Use tabs",
"content": {"status": "accepted", "context": "Why not", "decision": "Tabs", "rationale": ["Width"]}
}
`
	password = "k8Lm2vQ9zX4pR"
	entry    = "- [DECISION] Use tabs -> .claude/memory/decisions/a.json\n"
)

func checkFolder(t *testing.T, name, text string) Report {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, durable.WriteFile(filepath.Join(root, project.MemoryDir, name), []byte(text), 0o600))
	report, err := Check(t.Context(), project.Project{Worktree: root})
	require.NoError(t, err)
	return report
}

func TestCheckFindsEachKindOfProblemHoweverTheFileWasSaved(t *testing.T) {
	with := func(old, text string) string { return strings.Replace(record, old, text, 1) }
	for _, c := range []struct{ name, text, kinds string }{
		{"decisions/a.json", record, ""},
		{"decisions/a.json", with("Why not", `Delete the lines\n<<<<<<< HEAD\n=======`), ""},
		{"decisions/a.json", with("Why not", "password=$DB_PASSWORD"), ""},
		{"decisions/vendors.json", `{"password": "` + password + `"}`, ""},
		{"index.md", "Notes\n=======\n", ""},
		{"notes.md", "<<<<<<< HEAD\n", ""},

		{"decisions/a.json", "", "invalid"},
		{"decisions/a.json", record[:40], "invalid"},
		{"decisions/a.json", with("accepted", "maybe"), "invalid"},
		{"decisions/a.json", with(`"title"`, `"created_at": "1/2/24", "title"`), "invalid"},
		{"decisions/Use_Tabs.json", record, "invalid"},
		{"runbooks/a.json", record, "invalid"},
		{"decisions", "", "invalid"},
		{"memory-config.json", `{"share": {"categories": ["notes"]}}`, "invalid"},

		{"decisions/a.json", "<<<<<<< HEAD\n" + record + "=======\n>>>>>>> other\n", "conflict"},
		{"decisions/a.json", record + ">>>>>>> other\n", "conflict"},
		{"index.md", memdir.IndexHeader + "<<<<<<< HEAD\n" + entry + "=======\n>>>>>>> other\n", "conflict"},
		{".gitattributes", "=======\n", "conflict"},

		{"decisions/a.json", with("Why not", "password="+password), "secret"},
		{"decisions/a.json", with("Why not", `pass\u0077ord=`+password), "secret"},
		{"decisions/a.json", with(`"title"`, `"changes": [{"date": "2026-01-01", "summary": "s", "old_value": "password=`+password+`"}], "title"`), "secret"},
		{"decisions/use-password-" + strings.ToLower(password) + ".json", with("Use tabs", "Use password="+password), "secret"},
		{"decisions/a.json", with(`"Why not"`, `"password=`+password+`",`), "invalid secret"},
		{"index.md", memdir.IndexHeader + strings.Replace(entry, "tabs", "password="+password, 1), "secret"},
	} {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			report := checkFolder(t, c.name, text)
			var kinds []string
			for _, p := range report.Problems {
				kinds = append(kinds, p.Kind)
			}
			assert.Equal(t, c.kinds, strings.Join(kinds, " "), "%s: %s", c.name, text)
			assert.Equal(t, c.kinds == "", report.OK)
			printed, err := json.Marshal(report)
			require.NoError(t, err)
			assert.NotContains(t, strings.ToLower(string(printed)), strings.ToLower(password))
		}
	}
}

func TestCheckFollowsNoSymlink(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, project.MemoryDir, "decisions")
	require.NoError(t, durable.WriteFile(filepath.Join(folder, "a.json"), []byte(record), 0o600))
	require.NoError(t, os.Symlink("a.json", filepath.Join(folder, "b.json")))
	report, err := Check(t.Context(), project.Project{Worktree: root})
	require.NoError(t, err)
	assert.Equal(t, []Problem{{Path: ".claude/memory/decisions/b.json", Kind: kindInvalid, What: "not read: it is a symlink, not a regular file"}}, report.Problems)
}
