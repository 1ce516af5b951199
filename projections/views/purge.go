package views

import (
	"errors"
	"slices"
	"strings"

	"daybook/events"
)

// Purge removes the views at the given places, every copy of them that was set aside, the files at
// the given paths within the memory folder, and the temporary files of a killed writer.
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
			if view, _, _ := strings.Cut(path, ".json"); doomed[view+".json"] || slices.Contains(paths, path) {
				failed = errors.Join(failed, dir.Remove(name))
			}
		}
	}
	return failed
}
