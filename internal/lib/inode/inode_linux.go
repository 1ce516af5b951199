package inode

import (
	"time"

	"golang.org/x/sys/unix"
)

func of(path string) ID {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil {
		return ID{}
	}
	id := ID{Number: stat.Ino}
	if stat.Mask&unix.STATX_BTIME != 0 {
		id.Born = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano()
	}
	return id
}
