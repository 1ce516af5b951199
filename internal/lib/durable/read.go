package durable

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ErrUnsafe marks an entry that is never followed or read: a symlink, a special file, or a file
// past the caller's limit.
var ErrUnsafe = errors.New("not read")

// ReadFile reads the regular file name in dir, which someone else may control. It never blocks on
// a FIFO, follows a symlink or reads more than limit bytes.
func ReadFile(dir *os.Root, name string, limit int64) ([]byte, error) {
	info, err := dir.Lstat(name)
	if err != nil {
		return nil, err
	}
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%w: it is %s, not a regular file", ErrUnsafe, kind(info))
	case info.Size() > limit:
		return nil, fmt.Errorf("%w: it is larger than the limit of %d KiB", ErrUnsafe, limit>>10)
	}
	// The entry may have been swapped since Lstat; dir confines it and the rest bounds the harm.
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// OpenDir opens the directory reached from base through names, none of which may be a symlink.
// With create set, missing ones are made for the owner alone.
func OpenDir(base string, create bool, names ...string) (*os.Root, error) {
	dir, err := os.OpenRoot(base)
	for _, name := range names {
		if err != nil {
			break
		}
		parent := dir
		dir, err = Descend(parent, name, create)
		parent.Close()
	}
	return dir, err
}

// Descend is one step of OpenDir, from a directory that is open.
func Descend(parent *os.Root, name string, create bool) (*os.Root, error) {
	info, err := parent.Lstat(name)
	switch {
	case create && errors.Is(err, fs.ErrNotExist):
		if err := parent.Mkdir(name, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%w: %s is %s, not a folder", ErrUnsafe, name, kind(info))
	}
	return parent.OpenRoot(name)
}

func kind(info fs.FileInfo) string {
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		return "a symlink"
	case mode.IsDir():
		return "a folder"
	case mode.IsRegular():
		return "a file"
	default:
		return "a special file"
	}
}
