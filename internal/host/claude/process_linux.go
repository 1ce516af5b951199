package claude

import (
	"os"
	"strconv"
	"strings"
)

// startOfProcess returns the arguments and the environment with which a process was started, or none if
// they cannot be read.
func startOfProcess(pid int) (arguments, environment []string) {
	list := func(name string) []string {
		data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
		return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
	}
	return list("cmdline"), list("environ")
}
