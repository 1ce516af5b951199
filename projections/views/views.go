// Package views is the journal as files in claude-memory's format: .claude/memory/index.md and
// <folder>/<id>.json.
//
// The folder belongs to a repository, so nothing in it is trusted. No symlink is followed, no special
// or huge file is read, and every write replaces a whole file or changes nothing. People keep files of
// their own there too, which are left alone.
package views

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
)

const maxFileSize = 1 << 20

// A Place is where one memory's view is.
type Place struct {
	Category events.Category
	Slug     string
}

// PlaceOf returns the place of a record's view.
func PlaceOf(r *events.Record) Place { return Place{r.Category, r.ID} }

func (p Place) file() string { return p.Slug + ".json" }

// String returns the path within the memory folder.
func (p Place) String() string { return p.Category.Folder() + "/" + p.file() }

// Path returns the path from the project's root, with forward slashes.
func (p Place) Path() string { return project.MemoryDir + "/" + p.String() }

// A Tree is a project's memory folder, open for one piece of work. It is not safe for concurrent use.
type Tree struct {
	root string
	dirs map[string]*os.Root // by name within the memory folder, which is ""
}

// Open returns the memory folder of the project at root, which need not exist yet.
func Open(root string) *Tree { return &Tree{root, map[string]*os.Root{}} }

// Close releases the folders that were used.
func (t *Tree) Close() {
	for _, dir := range t.dirs {
		dir.Close()
	}
}

func (t *Tree) dir(name string, create bool) (*os.Root, error) {
	if dir := t.dirs[name]; dir != nil {
		return dir, nil
	}
	dir, err := durable.OpenDir(t.root, create, strings.Split(path.Join(project.MemoryDir, name), "/")...)
	if err == nil {
		t.dirs[name] = dir
	}
	return dir, err
}

func (t *Tree) read(folder, name string, limit int64) ([]byte, error) {
	dir, err := t.dir(folder, false)
	if err != nil {
		return nil, err
	}
	return durable.ReadFile(dir, name, limit)
}

func (t *Tree) write(folder, name string, data []byte) error {
	dir, err := t.dir(folder, true)
	if err != nil {
		return fmt.Errorf("write %s: %w", path.Join(project.MemoryDir, folder, name), err)
	}
	return durable.Replace(dir, name, data)
}

// Read returns the file at p. Its error is fs.ErrNotExist if there is none.
func (t *Tree) Read(p Place) ([]byte, error) {
	return t.read(p.Category.Folder(), p.file(), maxFileSize)
}

// Write gives m its view, or takes it away once m is cleaned.
func (t *Tree) Write(m *events.Memory) error {
	p := PlaceOf(m.Record)
	if m.Cleaned() {
		return t.Remove(p)
	}
	return t.write(p.Category.Folder(), p.file(), m.View())
}

// Remove deletes the file at p, if there is one.
func (t *Tree) Remove(p Place) error {
	dir, err := t.dir(p.Category.Folder(), false)
	if err == nil {
		err = dir.Remove(p.file())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// SetAside renames the file at p to <file>.<label>.<epoch>, and returns its new path within the
// memory folder. It never replaces a file that was set aside before.
func (t *Tree) SetAside(p Place, label string, now events.Instant) (string, error) {
	dir, err := t.dir(p.Category.Folder(), false)
	if err != nil {
		return "", err
	}
	for epoch := now.Time().Unix(); ; epoch++ {
		suffix := fmt.Sprintf(".%s.%d", label, epoch)
		if _, err := dir.Lstat(p.file() + suffix); err != nil {
			return p.String() + suffix, dir.Rename(p.file(), p.file()+suffix)
		}
	}
}
