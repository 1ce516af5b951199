// Package durable reads and replaces whole files safely. A reader of a replaced file sees the old
// bytes or the new ones, never a mixture, and a failed write leaves nothing behind.
package durable

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const tempPrefix, tempSuffix = ".daybook-", ".tmp"

// TempPattern matches the names of temporary files, as a shell or a .gitignore would.
const TempPattern = tempPrefix + "*" + tempSuffix

// WriteFile replaces the file at path and returns once that would survive a power cut.
// Missing parents are created for the owner alone.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Write(path, perm, writing(data))
}

// Write is WriteFile for content that fill produces as it goes. If fill fails, nothing is replaced.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	parent := filepath.Dir(path)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	dir, err := os.OpenRoot(parent)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := replace(dir, filepath.Base(path), perm, fill, (*os.File).Sync); err != nil {
		return err
	}
	return SyncDir(parent)
}

// Replace replaces the owner-only file name in dir without waiting for the disk.
// It suits files that can be rebuilt.
func Replace(dir *os.Root, name string, data []byte) error {
	return replace(dir, name, 0o600, writing(data), func(*os.File) error { return nil })
}

// ReplaceFile is Replace for the file at path, whose directory must exist.
func ReplaceFile(path string, data []byte) error {
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return Replace(dir, filepath.Base(path), data)
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func replace(dir *os.Root, name string, perm fs.FileMode, fill func(io.Writer) error, sync func(*os.File) error) error {
	temp := tempPrefix + rand.Text() + tempSuffix
	f, err := dir.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return writeError(dir, name, err)
	}
	if err = fill(f); err == nil {
		err = sync(f)
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		_ = dir.Remove(temp)
		return writeError(dir, name, err)
	}
	return nil
}

// writeError names the destination, since the temporary name means nothing to a user.
func writeError(dir *os.Root, name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	} else if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	return fmt.Errorf("write %s: %w", filepath.Join(dir.Name(), name), err)
}

// IsTemp reports whether name is a temporary file of this package, which only a killed writer
// leaves behind.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// SyncDir makes the creations, renames and removals in a directory survive a power cut.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot flush a directory
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
