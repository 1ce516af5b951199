package codex

import (
	"path/filepath"

	"daybook/internal/host"
)

// setFiles gives a call its files. Relative ones start at dir, or at the session's directory if that is empty.
func setFiles(t *host.Tool, dir string, files []string) {
	for _, file := range files {
		if dir != "" && !filepath.IsAbs(file) {
			file = dir + string(filepath.Separator) + file // Cleaning would lose a symlink before "..".
		}
		t.AddFile(file)
	}
}
