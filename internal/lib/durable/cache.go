package durable

import (
	"os"
	"path/filepath"

	"daybook/internal/lib/pack"
)

// ReadCache returns what WriteCache left at path, or the zero value if that is missing or damaged.
func ReadCache[T any](path string) T {
	var v, zero T
	if data, err := os.ReadFile(path); err != nil || pack.Unmarshal(data, &v) != nil {
		return zero
	}
	return v
}

// WriteCache keeps a value that the program can do without, so it reports no failure. It creates the
// file's folder but none above that, which would bring back a directory that the user has deleted.
func WriteCache[T any](path string, v T) {
	data, err := pack.Marshal(v)
	if err != nil {
		return
	}
	folder := filepath.Dir(path)
	if dir, err := OpenDir(filepath.Dir(folder), true, filepath.Base(folder)); err == nil {
		defer dir.Close()
		_ = Replace(dir, filepath.Base(path), data)
	}
}
