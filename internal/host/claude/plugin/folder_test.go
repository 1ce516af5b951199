package plugin

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/setup"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
)

func put(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, durable.WriteFile(path, []byte(text), 0o700))
}

// newBuild returns a build with a daybook-hook of its own.
func newBuild(t *testing.T, version string) setup.Build {
	t.Helper()
	b := setup.Build{BinDir: t.TempDir(), Version: version}
	put(t, b.Hook(), "")
	return b
}

// tree returns the text of every file under dir.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := make(map[string]string)
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// fresh returns the files that a first Write of b makes.
func fresh(t *testing.T, b setup.Build) map[string]string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, Write(dir, b))
	return tree(t, dir)
}

// amend edits the receipt in dir, to stand for a build with other files.
func amend(t *testing.T, dir string, edit func(*receipt)) {
	t.Helper()
	r, _, err := readReceipt(dir)
	require.NoError(t, err)
	edit(&r)
	require.NoError(t, r.write(dir))
}

func TestHooksRunTheBinaryWithoutAShell(t *testing.T) {
	for _, name := range []string{"bin", "with space", `it's "quoted" \ $HOME`, "기억\n<&>", "{{version}}"} {
		t.Run(name, func(t *testing.T) {
			b := setup.Build{BinDir: filepath.Join(t.TempDir(), name), Version: "1.2.3"}
			put(t, b.Hook(), "")
			files := fresh(t, b)

			type hook struct {
				Type, Command string
				Args          []string
			}
			var config struct {
				Hooks map[string][]struct{ Hooks []hook }
			}
			require.NoError(t, json.Unmarshal([]byte(files["hooks/hooks.json"]), &config))
			assert.Contains(t, config.Hooks, "SessionStart")
			assert.Contains(t, config.Hooks, "UserPromptSubmit")
			for event, groups := range config.Hooks {
				for _, group := range groups {
					// Empty arguments select the exec form; absent ones would mean a shell.
					assert.Equal(t, []hook{{"command", b.Hook(), []string{}}}, group.Hooks, event)
				}
			}
		})
	}
}

func TestEveryFileIsFilledIn(t *testing.T) {
	files := fresh(t, newBuild(t, "0.0.0-dev.20261225113600"))
	assert.Contains(t, files[".claude-plugin/plugin.json"], `"version": "0.0.0-dev.20261225113600"`)
	assert.Contains(t, files, ".claude-plugin/marketplace.json")
	for name, text := range files {
		assert.NotContains(t, text, "{{", name)
		if filepath.Ext(name) == ".json" {
			members, err := jsondoc.Parse([]byte(text))
			require.NoError(t, err, name)
			for _, m := range members {
				if _, err := jsondoc.Members(m.Value); !errors.Is(err, jsondoc.ErrNotObject) {
					assert.NoError(t, err, "in %s, a key that stands twice would hide the first", name)
				}
			}
		}
	}
}

func TestWriteRefusesABuildThatCannotRun(t *testing.T) {
	for want, b := range map[string]setup.Build{
		"not of the form 1.2.3":   newBuild(t, "latest"),
		"not an absolute path":    {BinDir: "bin", Version: "1.0.0"},
		`without "${"`:            {BinDir: "/opt/${CLAUDE_PROJECT_DIR}", Version: "1.0.0"},
		"in UTF-8":                {BinDir: "/opt/\xff", Version: "1.0.0"},
		"put daybook-hook in the": {BinDir: t.TempDir(), Version: "1.0.0"},
	} {
		dir := filepath.Join(t.TempDir(), "plugin")
		require.ErrorContains(t, Write(dir, b), want)
		assert.NoDirExists(t, dir)
	}
}

func TestWriteRemovesOnlyItsOwnDroppedFiles(t *testing.T) {
	dir, b := t.TempDir(), newBuild(t, "1.0.0")
	require.NoError(t, Write(dir, b))
	put(t, filepath.Join(dir, "skills/old/SKILL.md"), "dropped")
	put(t, filepath.Join(dir, "hooks/notes.txt"), "the user's")
	amend(t, dir, func(r *receipt) { r.Files = append(r.Files, "skills/old/SKILL.md", "already/gone.md") })

	require.NoError(t, Write(dir, b))

	want := fresh(t, b)
	want["hooks/notes.txt"] = "the user's"
	assert.Equal(t, want, tree(t, dir))
	assert.NoDirExists(t, filepath.Join(dir, "skills/old"))
}

func TestWriteSparesAnotherPlugin(t *testing.T) {
	for _, name := range []string{".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "hooks/hooks.json"} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, name), "theirs")
		require.ErrorContains(t, Write(dir, newBuild(t, "1.0.0")), name+" is not daybook's file")
		assert.Equal(t, map[string]string{name: "theirs"}, tree(t, dir))
	}
}

func TestAReceiptCannotRemoveFilesOutsideItsFolder(t *testing.T) {
	parent, b := t.TempDir(), newBuild(t, "1.0.0")
	dir, outside := filepath.Join(parent, "plugin"), filepath.Join(parent, "outside")
	put(t, outside, "")
	require.NoError(t, Write(dir, b))
	amend(t, dir, func(r *receipt) { r.Files = append(r.Files, "../outside") })

	require.Error(t, Write(dir, b))
	assert.FileExists(t, outside)
}

func TestADamagedReceiptNamesTheFix(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, receiptName), "{")
	assert.ErrorContains(t, Write(dir, newBuild(t, "1.0.0")), "delete the plugin's folder")
}

func TestRefresh(t *testing.T) {
	const same, other, gone, link = "same", "other", "gone", "link" // where the installed binaries are
	for _, tc := range []struct {
		installed, running, where string
		changed                   bool
	}{
		{"1.9.0", "1.10.0", same, true},
		{"0.0.0-dev.20261225113600", "0.0.0-dev.20261226080000", same, true},
		{"0.0.0-dev.20261225113600", "0.1.0", same, true},
		{"1.0.0", "1.0.0", same, false},
		{"1.10.0", "1.9.0", same, false},
		{"1.0.0", "2.0.0", other, false},
		{"1.0.0", "2.0.0", gone, true},
		{"1.0.0", "1.0.0", gone, true},
		{"2.0.0", "1.0.0", gone, false},
		{"1.0.0", "2.0.0", link, true},
		{"1.0.0", "1.0.0", link, false},
	} {
		t.Run(tc.installed+" "+tc.where+" to "+tc.running, func(t *testing.T) {
			dir, installed, running := t.TempDir(), newBuild(t, tc.installed), newBuild(t, tc.running)
			require.NoError(t, Write(dir, installed))
			want, after := tree(t, dir), running
			switch tc.where {
			case same:
				running.BinDir, after.BinDir = installed.BinDir, installed.BinDir
			case gone:
				require.NoError(t, os.Remove(installed.Hook()))
			case link:
				require.NoError(t, os.Remove(installed.Hook()))
				require.NoError(t, os.Symlink(running.Hook(), installed.Hook()))
				after.BinDir = installed.BinDir
			}
			if tc.changed {
				want = fresh(t, after)
			}

			changed, err := Refresh(dir, running)

			require.NoError(t, err)
			assert.Equal(t, tc.changed, changed)
			assert.Equal(t, want, tree(t, dir))
		})
	}
}

func TestRefreshLeavesWhatIsNotOurs(t *testing.T) {
	theirs, ours := t.TempDir(), t.TempDir()
	put(t, filepath.Join(theirs, "commands/note.md"), "theirs")
	b := newBuild(t, "1.0.0")
	require.NoError(t, Write(ours, b))
	t.Chdir(ours)

	for _, dir := range []string{theirs, filepath.Join(theirs, "missing"), ""} {
		changed, err := Refresh(dir, setup.Build{BinDir: b.BinDir, Version: "2.0.0"})
		require.NoError(t, err)
		assert.False(t, changed, dir)
	}
	assert.Equal(t, map[string]string{"commands/note.md": "theirs"}, tree(t, theirs))
}

func TestRefreshFinishesAnInterruptedWrite(t *testing.T) {
	dir, b := t.TempDir(), newBuild(t, "1.0.0")
	obstacle := filepath.Join(dir, "hooks")
	put(t, obstacle, "a file where a folder belongs")
	require.Error(t, Write(dir, b))
	r, _, err := readReceipt(dir)
	require.NoError(t, err)
	require.Contains(t, r.Files, "hooks/hooks.json", "the write got under way")
	require.NoError(t, os.Remove(obstacle))

	changed, err := Refresh(dir, b)

	require.NoError(t, err)
	assert.True(t, changed)
	assert.Equal(t, fresh(t, b), tree(t, dir))
}
