package host

import (
	"os"
	"strconv"
	"strings"
)

// StartOfProcess returns the arguments and the environment with which a process was started, or none if
// they cannot be read.
func StartOfProcess(pid int) (arguments, environment []string) {
	list := func(name string) []string {
		data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
		return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
	}
	return list("cmdline"), list("environ")
}

// ParentOf returns the id of a process's parent, or 0.
func ParentOf(pid int) int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	field, _, _ := strings.Cut(rest, "\n")
	parent, _ := strconv.Atoi(strings.TrimSpace(field))
	return parent
}
