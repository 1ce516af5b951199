// Package plugin owns the Claude Code plugin "daybook": its files, the folder they are written to,
// and its registration with Claude Code.
//
// Everything under files/ is embedded and becomes part of the plugin, so adding a hook, a command or
// a skill takes no code. In a JSON string there, {{version}} stands for the version, and {{daybook}}
// and {{daybook-hook}} for the absolute paths of the binaries. Hooks name that path in exec form
// (with "args"), so Claude Code starts the binary itself, without a shell or a wrapper. The
// files in bin/ are executable, and there {{daybook-quoted}} is the path as one word of a shell.
//
// The package replaces and removes only files that it wrote, and every operation is safe to repeat,
// also after an interruption.
package plugin

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"daybook/internal/api/client"
	"daybook/internal/lib/plain"
	"daybook/internal/lib/version"
	"daybook/internal/project"

	"golang.org/x/mod/semver"
)

//go:embed all:files
var embedded embed.FS

// Build identifies the binaries that a plugin folder runs.
type Build struct {
	// BinDir is the absolute path of the folder that holds daybook and daybook-hook.
	BinDir string `json:"bin_dir"`
	// Version is a semantic version, such as "1.2.3" or "0.0.0-dev.20261225113600".
	Version string `json:"version"`
}

// Current describes the running binaries.
func Current() (Build, error) {
	bin, err := client.BinDir()
	return Build{BinDir: bin, Version: version.Current().String()}, err
}

// Dir returns where "daybook install" keeps the plugin.
func Dir() string { return filepath.Join(project.DataDir(), "plugin") }

func (b Build) hook() string { return filepath.Join(b.BinDir, "daybook-hook") }

// check refuses a build whose hooks could not run. Claude Code carries on when a hook fails to
// start, so the user would otherwise just get no memories.
func (b Build) check() error {
	if !semver.IsValid("v" + b.Version) {
		return fmt.Errorf("version %q is not of the form 1.2.3", b.Version)
	}
	if !filepath.IsAbs(b.BinDir) {
		return fmt.Errorf("the folder of the binaries, %q, is not an absolute path", b.BinDir)
	}
	// Claude Code expands ${...} and has no escape for it, and JSON holds only Unicode.
	if strings.Contains(b.BinDir, "${") || !utf8.ValidString(b.BinDir) {
		return fmt.Errorf(`cannot run hooks from %q; move daybook and daybook-hook to a path in UTF-8 without "${"`, b.BinDir)
	}
	if _, err := exec.LookPath(b.hook()); err != nil {
		return fmt.Errorf("%w; put daybook-hook in the same folder as daybook", err)
	}
	return nil
}

// compare orders two builds by version. One without a valid version is the oldest.
func (b Build) compare(other Build) int { return semver.Compare("v"+b.Version, "v"+other.Version) }

// render returns the plugin's files for b, by slash-separated path within the plugin's folder.
func (b Build) render() (map[string][]byte, error) {
	fill := strings.NewReplacer(
		"{{version}}", escapeJSON(b.Version),
		"{{daybook}}", escapeJSON(filepath.Join(b.BinDir, "daybook")),
		"{{daybook-quoted}}", plain.ShellWord(filepath.Join(b.BinDir, "daybook")),
		"{{daybook-hook}}", escapeJSON(b.hook()),
	)
	files := make(map[string][]byte)
	err := fs.WalkDir(embedded, "files", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := embedded.ReadFile(name)
		files[strings.TrimPrefix(name, "files/")] = []byte(fill.Replace(string(data)))
		return err
	})
	return files, err
}

// escapeJSON returns s as it is written between the quotes of a JSON string.
func escapeJSON(s string) string {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}
