package host

import "strings"

// PatchedFiles returns the files that a patch adds, changes, deletes or moves, and those that it moves them to. The
// patch is in the form that OpenAI's models write, in whichever host.
func PatchedFiles(patch string) (files []string) {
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

// AddFile notes one more file that the call touches.
func (t *Tool) AddFile(file string) {
	if t.File == "" {
		t.File = file
	} else {
		t.MoreFiles = append(t.MoreFiles, file)
	}
}
