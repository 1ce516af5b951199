package project

import (
	"os"
	"path/filepath"
)

// SameDir reports whether two paths lead to one directory. Even without symlinks a directory can have
// several spellings: through a bind mount, or in another letter case on macOS.
func SameDir(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// userDir returns the project's folder in the data directory. It is named after the spelling by which the
// project was first known, so only another spelling or a new project has to search for it.
func (p Project) userDir() string {
	own := p.spelledUserDir()
	if isDir(own) {
		return own
	}
	if dirs := p.userDirs(); len(dirs) > 0 {
		return dirs[0]
	}
	return own
}

// userDirs returns the folders in the data directory that stand for the project. The first release made
// one for each spelling.
func (p Project) userDirs() (dirs []string) {
	parent := filepath.Dir(p.spelledUserDir())
	entries, _ := os.ReadDir(parent) // There is none before the first project.
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if SameDir(firstLine(filepath.Join(dir, pathFile)), p.Root) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// list names the project in its folder of the data directory, unless another spelling does so already.
func (p Project) list() error {
	path := filepath.Join(p.userDir(), pathFile)
	if SameDir(firstLine(path), p.Root) {
		return nil
	}
	return writeLine(path, p.Root)
}
