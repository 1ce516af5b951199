//go:build unix

package project

import (
	"os"
	"syscall"
)

// isOwnDir is false under sudo, whose files the directory's owner could not read.
func isOwnDir(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && int(stat.Uid) == os.Geteuid()
}
