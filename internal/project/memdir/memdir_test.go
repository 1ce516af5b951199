package memdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

const (
	entry  = "- [DECISION] Use tabs -> .claude/memory/decisions/use-tabs.json #tags:a b,c\n"
	index  = IndexHeader + entry
	notes  = "# Where we are\n\nHalf done.\n"
	record = `{"schema_version": "1.0", "category": "decision", "title": "T"}`
)

func asSavedOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func folderWith(t *testing.T, files map[string]string) Dir {
	t.Helper()
	dir, err := Open(t.TempDir(), true)
	require.NoError(t, err)
	t.Cleanup(func() { dir.Close() })
	for name, text := range files {
		require.NoError(t, dir.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, dir.WriteFile(name, []byte(text), 0o600))
	}
	return dir
}

func TestFoldersAreThoseOfTheCategories(t *testing.T) {
	var want []string
	for _, category := range events.Categories() {
		want = append(want, category.Folder())
	}
	assert.ElementsMatch(t, want, Folders)
}

func TestOneLineOfAPersonsMakesAnIndexTheirs(t *testing.T) {
	for text, want := range map[string]bool{
		index: true, IndexHeader: true, "": true,
		"# Memory Index\n\n" + claudeMemoryMark + "\n\n" + entry:      true,
		index + "<<<<<<< HEAD\n" + entry + "=======\n>>>>>>> other\n": true,

		notes: false, "# Memory Index\n": false, index + "Ask Ann.\n": false, "Ask Ann.\n" + index: false,
		"# Memory Index\n\n- [Small commits](commits.md)\n": false, index + "- [ ] call Bob -> later\n": false,
	} {
		assert.Equal(t, want, IsIndex([]byte(text)), text)
		assert.Equal(t, want, IsIndex([]byte(asSavedOnWindows(text))), text)
	}
}

func TestTheIndexTakesTheFirstFreeName(t *testing.T) {
	for want, cases := range map[string][]map[string]string{
		"index.md":           {nil, {"index.md": index}, {"daybook-index.md": index}},
		"daybook-index.md":   {{"index.md": notes}, {"INDEX.md": notes}, {"Index.MD": asSavedOnWindows(notes)}},
		"daybook-index-2.md": {{"index.md": notes, "daybook-index.md": index + notes}},
	} {
		for _, files := range cases {
			dir := folderWith(t, files)
			place, err := dir.FindIndex()
			require.NoError(t, err)
			require.NoError(t, dir.WriteIndex(place, []byte(IndexHeader)))

			expected := map[string]string{want: IndexHeader}
			for name, text := range files {
				if text != index {
					expected[name] = text
				}
			}
			found := map[string]string{}
			entries, _ := os.ReadDir(dir.Name())
			for _, e := range entries {
				text, _ := dir.ReadFile(e.Name())
				found[e.Name()] = string(text)
			}
			assert.Equal(t, expected, found)
		}
	}
}

func TestOtherJSONIsNotMeantAsARecord(t *testing.T) {
	for text, want := range map[string]bool{
		record: true, record[:50]: true, "{": true, `{"Category": "x", "content": {}}`: true, "<<<<<<< HEAD\n" + record: true,

		"": false, "{}": false, "[" + record + "]": false, "notes": false, "{ // mine\n\"a\": 1}": false,
		`{"title": "Mine", "category": "decision", "content": "text"}`: false, `{"schema_version": 2, "steps": []}`: false,
	} {
		assert.Equal(t, want, MeantAsRecord([]byte(text)), text)
		assert.Equal(t, want, MeantAsRecord([]byte(asSavedOnWindows(text))), text)
	}
}

func TestAnEditedIgnoreFileIsAPersons(t *testing.T) {
	dir := folderWith(t, nil)
	assert.Equal(t, Nobody, IgnoreKeeper(dir.Root))
	require.NoError(t, dir.IgnoreViews(Index{Name: IndexFile}, nil))
	written, _ := readIgnore(dir.Root)
	for text, want := range map[string]Keeper{
		written: Daybook, asSavedOnWindows(written): Daybook, firstIgnore: Daybook,
		written + "!/index.md\n": Person, "!/decisions/a.json\n" + written: Person, firstIgnore + "!notes.md\n": Person, "*\n": Person, "": Person,
	} {
		require.NoError(t, dir.WriteFile(IgnoreFile, []byte(text), 0o600))
		assert.Equal(t, want, IgnoreKeeper(dir.Root), text)
	}
}

func TestOnlyOurOwnFilesAreClaimed(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"index.md": notes, "daybook-index.md": IndexHeader + strings.Repeat(entry, 100), "decisions/ours.json": record,
		"decisions/mine.json": `{"a": 1}`, "sessions/monday.md": notes, "logs/diary/2026-01-01.jsonl": `{"a": 1}`,
		"logs/save/2026-01-01.jsonl": `{"schema_version":1,"event_type":"save.start"}`,
	})
	for path, want := range map[string]bool{
		"daybook-index.md": true, "decisions": true, "decisions/ours.json": true, "Decisions/New.json": true, "*/*.json": true,
		"logs/save/2026-01-01.jsonl": true, "logs/.cursor": true,

		"index.md": false, "MEMORY.md": false, "decisions/mine.json": false, "decisions/why.md": false, "decisions/old/a.json": false,
		"sessions": false, "logs": false, "logs/diary/2026-01-01.jsonl": false, "logs/today.md": false, "decisions/*.json.invalid.*": false,
	} {
		assert.Equal(t, want, Claims(dir.Name(), strings.Split(path, "/")), path)
	}
}
