package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
)

// editsDir, in the journal directory, has a folder for each edit that is under way or could not be saved.
const editsDir = "edits"

// NewEditDir creates a folder in which to edit a memory. Whatever an editor leaves there, such as a swap file,
// is within the reach of RemoveEdits.
func (p Project) NewEditDir(id string) (string, error) {
	dir, err := durable.OpenDir(p.JournalDir, true, editsDir)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	return os.MkdirTemp(filepath.Join(p.JournalDir, editsDir), id+".")
}

// RemoveEdits removes the folders that NewEditDir made for any of the ids.
func (p Project) RemoveEdits(ids ...string) error {
	dir := filepath.Join(p.JournalDir, editsDir)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) { // There is none before the first edit.
		return nil
	}
	for _, entry := range entries {
		if id, _, _ := strings.Cut(entry.Name(), "."); slices.Contains(ids, id) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
