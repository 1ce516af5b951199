package inode

import "syscall"

func of(path string) ID {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return ID{}
	}
	return ID{Number: stat.Ino, Born: max(stat.Birthtimespec.Nano(), 0)}
}
