package codex

import (
	"path/filepath"
	"strings"

	"daybook/internal/host"
)

// patchedFiles returns the files that a patch adds, changes, deletes or moves, and those that it moves them to.
func patchedFiles(patch string) (files []string) {
	updating := false // In an update, a line that starts with a space is the file's own text.
	for line := range strings.Lines(patch) {
		if !updating {
			line = strings.TrimSpace(line)
		}
		marked, found := strings.CutPrefix(line, "*** ")
		if !found {
			continue
		}
		switch action, file, _ := strings.Cut(marked, ": "); action {
		case "Add File", "Update File", "Delete File", "Move to":
			files = append(files, strings.TrimSpace(file))
			updating = action == "Update File" || action == "Move to"
		}
	}
	return files
}

// setFiles gives a call its files. Relative ones start at dir, or at the session's directory if that is empty.
func setFiles(t *host.Tool, dir string, files []string) {
	for _, file := range files {
		if dir != "" && !filepath.IsAbs(file) {
			file = dir + string(filepath.Separator) + file // Cleaning would lose a symlink before "..".
		}
		if t.File == "" {
			t.File = file
		} else {
			t.MoreFiles = append(t.MoreFiles, file)
		}
	}
}
