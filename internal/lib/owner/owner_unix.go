//go:build unix

package owner

import (
	"errors"
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func uid(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid)
	}
	return -1
}

func usable(path string) bool { return !errors.Is(unix.Access(path, unix.R_OK|unix.W_OK), unix.EACCES) }
