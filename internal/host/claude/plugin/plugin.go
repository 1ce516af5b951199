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
	"io/fs"
	"path/filepath"
	"strings"

	"daybook/internal/host/setup"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

//go:embed all:files
var embedded embed.FS

// Dir returns where "daybook install" keeps the plugin.
func Dir() string { return filepath.Join(project.DataDir(), "plugin") }

// render returns the plugin's files for b, by slash-separated path within the plugin's folder.
func render(b setup.Build) (map[string][]byte, error) {
	fill := strings.NewReplacer(
		"{{version}}", escapeJSON(b.Version),
		"{{daybook}}", escapeJSON(filepath.Join(b.BinDir, "daybook")),
		"{{daybook-quoted}}", plain.ShellWord(filepath.Join(b.BinDir, "daybook")),
		"{{daybook-hook}}", escapeJSON(b.Hook()),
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
