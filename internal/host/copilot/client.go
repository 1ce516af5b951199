package copilot

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/host"
)

// ClientVariable holds the id of the client's process, where a shell stands between it and the hook.
const ClientVariable = "DAYBOOK_COPILOT_PID"

// A client is the process that runs this hook. It is empty if that cannot be seen, as from its sandbox.
type client struct {
	pid         int
	arguments   []string
	environment host.Login
}

func runningClient() client {
	pid, err := strconv.Atoi(os.Getenv(ClientVariable))
	if err != nil {
		pid = os.Getppid()
	}
	arguments, environment := host.StartOfProcess(pid)
	started := arguments[:min(len(arguments), 2)] // the program, or Node.js and its script
	if !slices.ContainsFunc(started, func(word string) bool { return strings.Contains(word, Program) }) {
		return client{}
	}
	return client{pid, arguments, environment}
}

// headless reports whether the client answers one prompt, from its arguments or a pipe, with no person watching.
func (c client) headless() bool {
	if c.hasOption("-p", "--prompt") {
		return true
	}
	stdin, err := os.Stat("/proc/" + strconv.Itoa(c.pid) + "/fd/0")
	piped := err == nil && stdin.Mode()&os.ModeCharDevice == 0
	return piped && !c.hasOption("-i", "--interactive", "--acp", "--server", "--headless", "--stdio") // An editor talks through pipes.
}

func (c client) hasOption(names ...string) bool {
	return slices.ContainsFunc(c.arguments, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(names, name)
	})
}

// login returns the session's login. The client keeps some of its variables from hooks, and a drafter without them would
// fall back on the stored login. They are looked for by name, and their values are never taken.
func (c client) login() host.Login {
	l := Login()
	if len(c.environment) == 0 {
		return l.Unchecked()
	}
	for _, variable := range account(c.environment) {
		if name, _, _ := strings.Cut(variable, "="); l.Get(name) == "" {
			return l.Hide("the session logs in with " + name + ", which Copilot CLI keeps from daybook")
		}
	}
	return l
}
