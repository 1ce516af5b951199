package claude

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/host"
)

// The client keeps some credentials from its hooks, and applies some settings only in their project. A drafter
// would get neither, and would fall back on the stored login. This file finds out whether a session has any.
// It goes by the names of such credentials, and never takes their values.

// An unchecked login says in these variables where to look.
const (
	clientNote     = "DAYBOOK_LOGIN_CLIENT" // the id of the client's process, or "" if no client runs the hook
	launchNote     = "DAYBOOK_LOGIN_LAUNCH"
	unattendedNote = "DAYBOOK_LOGIN_UNATTENDED"
)

// uncheckedLogin returns the login of the session that runs this hook. It reads no file.
func uncheckedLogin(e *host.Event) host.Login {
	client := os.Getenv(processVariable)
	if client == "" && os.Getenv(entryVariable) != "" { // an older client, which does not give its id
		client = strconv.Itoa(os.Getppid())
	}
	notes := []string{clientNote + "=" + client, launchNote + "=" + cmp.Or(e.Launch, e.Cwd), unattendedNote + "=" + strconv.FormatBool(e.Unattended)}
	return append(loginIn(os.Environ()), notes...).Unchecked()
}

// Check finds out whether a part of a session's login is hidden. The login stays unchecked if the client's process
// has ended or cannot be read.
func (Host) Check(unchecked host.Login) host.Login {
	launch := unchecked.Get(launchNote)
	if unchecked.Checked() || launch == "" {
		return unchecked
	}
	var arguments, environment []string
	pid, err := strconv.Atoi(unchecked.Get(clientNote))
	hasClient := err == nil
	if hasClient {
		arguments, environment = host.StartOfProcess(pid)
	}
	l := loginIn(unchecked)
	why := cmp.Or(hiddenVariable(l, environment), hiddenBySettings(l, append(projectSettings(launch), flagSettings(arguments, launch)...)))
	if unchecked.Get(unattendedNote) == "false" {
		l = withoutDeclinedKey(l)
	}
	if why == "" && hasClient && len(environment) == 0 {
		return l.Unchecked()
	}
	return hideFor(l, why)
}

func hideFor(l host.Login, why string) host.Login {
	if why == "" {
		return l
	}
	return l.Hide(why)
}

// hiddenVariable describes a variable that chooses the client's account and that a drafter cannot have, or returns "".
func hiddenVariable(l host.Login, client []string) string {
	for _, variable := range account(slices.Concat(client, l)) {
		name, _, _ := strings.Cut(variable, "=")
		if l.Get(name) == "" || strings.HasSuffix(name, "_FILE_DESCRIPTOR") {
			return "the session logs in with " + name + ", which Claude Code keeps from daybook"
		}
	}
	return ""
}
