//go:build unix

package doctor

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func writable(dir string) bool { return unix.Access(dir, unix.W_OK|unix.X_OK) == nil }

func shared(info fs.FileInfo) bool { return info.Mode().Perm()&0o077 != 0 }

// free returns the bytes that this user can still write on dir's file system.
func free(dir string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * int64(stat.Bsize), err //nolint:unconvert // the types differ by system
}
