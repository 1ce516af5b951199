package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/activity"
	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/host/guard"
	"daybook/internal/host/guard/shell"
	"daybook/internal/project"
)

// guard returns the verdict on a shell command, if there is one. It records that, and also the verdicts
// on other tools, which daybook-hook has given by itself. It also returns the commands that a shell will run.
func (h *Handler) guard(e *host.Event) (verdict host.Reply, commands [][]string) {
	p := h.projectOf(e)
	entry := activity.Entry{Type: "guard.deny"}
	switch {
	case e.Tool.Kind == host.MemoryTool:
		entry.Type, entry.Detail = "guard.allow", e.Tool.Name
	case guard.Changes(e):
		_, area := guard.Target(p, e)
		entry.Detail = string(area)
	case e.Tool.Kind == host.Shell:
		effects := readShell(p, h.profile(e), e)
		entry.Detail, verdict = guardShell(p, h.profile(e), effects)
		if verdict.Decision != host.Deny {
			commands = effects.Commands
		}
	}
	if entry.Detail != "" {
		h.record(e, entry)
	}
	return verdict, commands
}

// projectOf returns the project as the session's worktree has it.
func (h *Handler) projectOf(e *host.Event) project.Project {
	if p, err := project.Find(e.Launch); err == nil {
		return p
	}
	return h.opts.Project
}

func readShell(p project.Project, h host.Profile, e *host.Event) shell.Effects {
	command := e.Tool.Command
	if strings.EqualFold(e.Tool.Name, "PowerShell") {
		command = shell.FromPowerShell(command)
	}
	return shell.Read(command, cmp.Or(e.Cwd, p.Launch), map[string]string{
		"HOME": os.Getenv("HOME"), "XDG_CONFIG_HOME": os.Getenv("XDG_CONFIG_HOME"), "XDG_DATA_HOME": os.Getenv("XDG_DATA_HOME"),
		h.LaunchVariable: p.Launch, "git rev-parse --show-toplevel": p.Worktree,
	}, servicePaths(e))
}

// guardShell returns the denial of a command, if there is one, and a word for what it protects.
func guardShell(p project.Project, h host.Profile, effects shell.Effects) (string, host.Reply) {
	for _, w := range effects.Writes {
		if area := touched(p, w); area != guard.Elsewhere {
			return string(area), area.Deny(h, filepath.Clean(w.Path))
		}
	}
	hidesAgent := func(variable string) bool {
		return variable == "*" || slices.Contains(dialects.IdentityVariables(), strings.ToUpper(variable))
	}
	if effects.Runs("daybook") && slices.ContainsFunc(effects.Changed, hidesAgent) {
		return "identity", host.Denial("Run daybook with this session's environment as it is, so that its audit trail names who acted. " +
			"If it says that only a person may do something, ask the user to.")
	}
	return "", host.Reply{}
}

func touched(p project.Project, w shell.Write) guard.Area {
	if !w.Remove {
		return guard.Locate(p, w.Path)
	}
	// Removing the folder above the views, or all that is in it, takes the views along.
	dir, name := filepath.Split(filepath.Clean(strings.TrimSuffix(w.Path, "/*")))
	if name == filepath.Dir(project.MemoryDir) && project.HasStore(dir) {
		return guard.LocateEntry(p, filepath.Join(dir, project.MemoryDir))
	}
	return guard.LocateEntry(p, w.Path)
}
