package views

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/project/memdir"
)

// Purge removes the views at the given places, every copy of them that was set aside, the files at
// the given paths within the memory folder, and the temporary files of a killed writer. A person's own
// files stay, even their copies of a view.
func (t *Tree) Purge(places []Place, paths []string) error {
	doomed := map[string]bool{}
	for _, p := range places {
		doomed[p.String()] = true
	}
	_, _, failed := t.entries("")
	for _, category := range events.Categories() {
		dir, names, err := t.entries(category.Folder())
		failed = errors.Join(failed, err)
		for _, name := range names {
			path := category.Folder() + "/" + name
			view, label := memdir.SetAsideFrom(path)
			isCopy := doomed[cmp.Or(view, path)] && (label == memdir.Invalid || !isOtherJSON(dir, name))
			if isCopy || slices.Contains(paths, path) {
				failed = errors.Join(failed, dir.Remove(name))
			}
		}
	}
	return failed
}

// isOtherJSON reports whether a file is sound JSON that was never meant as a record, and so is a person's own.
func isOtherJSON(dir *os.Root, name string) bool {
	file, _ := durable.ReadFile(dir, name, maxFileSize)
	text, _ := jsondoc.Text(file)
	return json.Valid(text) && !memdir.MeantAsRecord(text)
}
