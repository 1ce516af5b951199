package setup

import (
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/lib/durable"
)

// SaveFile replaces a user's file, and keeps its permissions. A symlink stays, even if its target does not exist yet.
// If nothing is left to say in the file, it goes, unless it is a symlink.
func SaveFile(path string, data []byte, empty bool) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && empty {
		return os.Remove(path)
	}
	path, mode := targetOf(path), fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return durable.WriteFile(path, data, mode)
}

// targetOf returns the file that a path leads to, whether or not that exists.
func targetOf(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(targetOf(filepath.Dir(path)), target)
		}
		path = target
	}
	return path
}
