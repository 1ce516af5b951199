// Package owner tells whose files are, so that daybook writes only into those of the user who runs it.
// On Windows, which has no such owners, every file counts as the user's own.
package owner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"daybook/internal/lib/plain"
)

const root = 0

// Mine reports whether a file belongs to this process's user.
func Mine(info fs.FileInfo) bool { return uid(info) == os.Geteuid() }

// CheckRoot returns an error if this process is root's and would write into another user's folder at one
// of the paths. The kernel stops anyone else, but root would leave files that their owner cannot use.
// A path that does not exist yet belongs to the owner of the nearest folder above it.
func CheckRoot(paths ...string) error {
	if os.Geteuid() != root {
		return nil
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		for err != nil && path != filepath.Dir(path) {
			path = filepath.Dir(path)
			info, err = os.Stat(path)
		}
		if err == nil && !Mine(info) {
			return fmt.Errorf("%s belongs to %s, who could not use the files that root would write there; run daybook as that user, without sudo",
				path, name(uid(info)))
		}
	}
	return nil
}

// A Foreign is a file or folder that this process cannot use, because it is another user's.
type Foreign struct {
	Path  string
	Owner string // a login name, or else a number
	Under string // the folder that was searched
}

// Fix returns the command that gives the user the whole folder.
func (f *Foreign) Fix() string {
	return fmt.Sprintf("sudo chown -R %d %s", os.Geteuid(), plain.ShellWord(f.Under))
}

// FindForeign returns the first Foreign at or below dir, or nil. A file that can be read and written is
// none, since some file systems give all their files to root.
func FindForeign(dir string) (found *Foreign) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 || usable(path) {
			return nil //nolint:nilerr // A folder is judged before it is read.
		}
		if info, err := entry.Info(); err == nil && !Mine(info) {
			found = &Foreign{Path: path, Owner: name(uid(info)), Under: dir}
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func name(uid int) string {
	if u, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return u.Username
	}
	return "user " + strconv.Itoa(uid)
}

// Touch creates an empty file that belongs to the owner of its folder, even if root creates it.
func Touch(path string) error {
	dir, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	if os.Geteuid() != root {
		return nil
	}
	return f.Chown(uid(dir), -1)
}
