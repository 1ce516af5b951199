package host

import (
	"strings"

	"golang.org/x/sys/unix"
)

// StartOfProcess returns the arguments and the environment with which a process was started, or none if
// they cannot be read.
func StartOfProcess(pid int) (arguments, environment []string) {
	// The block has the number of arguments, the program's path, padding, the arguments and the environment.
	const countSize = 4
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(block) < countSize {
		return nil, nil
	}
	count := int(block[0]) | int(block[1])<<8
	_, rest, _ := strings.Cut(string(block[countSize:]), "\x00")
	texts := strings.Split(strings.Trim(rest, "\x00"), "\x00")
	if count > len(texts) {
		return nil, nil
	}
	return texts[:count], texts[count:]
}

// ParentOf returns the id of a process's parent, or 0.
func ParentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}
