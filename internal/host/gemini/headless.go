package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/host"
)

// headless reports whether the client that runs this hook has no person before it. It tells its hooks nothing of that.
func headless() bool {
	shell := os.Getppid()
	for _, pid := range []int{host.ParentOf(shell), shell} {
		arguments, _ := host.StartOfProcess(pid)
		if slices.ContainsFunc(arguments, isClient) {
			return runsHeadless(arguments, redirected(pid, "0") || redirected(pid, "1"))
		}
	}
	return false
}

func isClient(argument string) bool {
	name := filepath.Base(argument)
	return filepath.IsAbs(argument) && (name == Program || name == Program+".js")
}

func runsHeadless(arguments []string, redirected bool) bool {
	for _, argument := range arguments {
		switch option, _, _ := strings.Cut(argument, "="); option {
		case "-p", "--prompt":
			return true
		case "--acp", "--experimental-acp": // An editor speaks for the person.
			return false
		}
	}
	return redirected || os.Getenv("CI") == "true" || os.Getenv("GITHUB_ACTIONS") == "true"
}

// redirected reports whether a process's file descriptor is known not to be a terminal. Only Linux shows that.
func redirected(pid int, descriptor string) bool {
	target, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/" + descriptor)
	isTerminal := func(prefix string) bool { return strings.HasPrefix(target, prefix) }
	return err == nil && !slices.ContainsFunc([]string{"/dev/pts/", "/dev/tty", "/dev/console"}, isTerminal)
}
