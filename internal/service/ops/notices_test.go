package ops

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/project"
	"daybook/journal"
)

// told takes the waiting notices, and counts those that have the given words.
func (f *fixture) told(words string) int {
	return strings.Count(strings.Join(f.notices.Take(99), "\n"), words)
}

func TestABlockedFolderIsToldEachTimeItIsBlocked(t *testing.T) {
	const behind = "are behind the journal"
	for name, afterRepair := range map[string]func(*fixture){
		"restart": func(f *fixture) { f.restart(OpenOptions{}) },
		"wait":    func(f *fixture) { must(f, api.Wait, api.None{}) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			must(f, api.Save, decision("Releases ship on Tuesdays"))
			folder := filepath.Join(f.project.Root, project.MemoryDir, "decisions")
			for _, sentence := range []string{"We keep orders in Postgres", "Sessions live in Redis"} {
				require.NoError(t, os.RemoveAll(folder))
				require.NoError(t, os.WriteFile(folder, nil, 0o600))
				must(f, api.Save, decision(sentence))
				assert.Equal(t, 1, f.told(behind))
				f.restart(OpenOptions{})
				assert.Zero(t, f.told(behind), "the fault has not gone away")

				require.NoError(t, os.Remove(folder))
				afterRepair(f)
				assert.Empty(t, f.notices.Take(99))
			}
		})
	}
}

func TestAFileThatCannotBeReadIsToldEachTimeItAppears(t *testing.T) {
	f := newFixture(t)
	must(f, api.Save, decision("Releases ship on Tuesdays"))
	link := filepath.Join(f.project.Root, project.MemoryDir, "decisions", "link.json")
	for range 2 {
		require.NoError(t, os.Symlink("elsewhere", link))
		must(f, api.Wait, api.None{})
		assert.Equal(t, 1, f.told("link.json"))
		f.restart(OpenOptions{})
		assert.Zero(t, f.told("link.json"))

		require.NoError(t, os.Remove(link))
		f.restart(OpenOptions{})
	}
}

func TestAReadOnlyJournalIsToldEachTimeItBecomesSo(t *testing.T) {
	readOnly := journal.ErrReadOnly.Error()
	f := newFixture(t)
	for _, word := range []string{"xyzzy", "plugh"} {
		must(f, api.Save, decision("The magic word is "+word))
		must(f, api.Wait, api.None{})
		f.stop()
		damage(t, word, f.project.JournalDir, project.BackupDir())
		f.start(f.project, OpenOptions{Thorough: true})
		require.Error(t, f.journal.ReadOnly())
		assert.Equal(t, 1, f.told(readOnly))
		f.restart(OpenOptions{Thorough: true})
		assert.Zero(t, f.told(readOnly))
		_, err := try(f, api.Save, decision("Releases ship on Tuesdays"))
		require.ErrorIs(t, err, journal.ErrReadOnly)
		assert.Contains(t, strings.Join(f.warned, "\n"), readOnly, "every command is warned")

		_, err = try(f, api.Verify, api.VerifyRequest{Caller: user(), Salvage: true})
		require.ErrorIs(t, err, errReopening)
		f.restart(<-f.reopens)
		require.NoError(t, f.journal.ReadOnly())
		assert.Zero(t, f.told(readOnly))
	}
}

// damage changes a word wherever it is stored under the given directories.
func damage(t *testing.T, word string, dirs ...string) {
	for _, dir := range dirs {
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return os.WriteFile(path, bytes.ReplaceAll(data, []byte(word), []byte(strings.ToUpper(word))), 0o600)
		}))
	}
}
