package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/activity"
	"daybook/internal/api/hookapi"
	"daybook/internal/host/guard"
	"daybook/internal/host/guard/shell"
	"daybook/internal/project"
)

// guard returns the verdict on a shell command, or nil. It records that, and also the verdicts on
// other tools, which daybook-hook has given by itself.
func (h *Handler) guard(r *hookapi.Request) (verdict *hookapi.Specific) {
	in := &r.Input
	p, err := project.Find(r.Launch)
	if err != nil {
		p = h.project
	}
	entry := activity.Entry{Type: "guard.deny", Hook: in.Event, Session: in.Session}
	switch path := guard.Target(in); {
	case hookapi.MemoryTool(in.Tool):
		entry.Type, entry.Detail = "guard.allow", strings.TrimPrefix(in.Tool, hookapi.ToolPrefix)
	case path != "":
		entry.Detail = string(guard.Locate(p, path))
	case in.Tool == "Bash":
		entry.Detail, verdict = guardShell(p, in)
	}
	if entry.Detail != "" {
		h.activity.Record(entry)
	}
	return verdict
}

// guardShell returns the refusal of a command, if there is one, and a word for what it protects.
func guardShell(p project.Project, in *hookapi.Input) (string, *hookapi.Specific) {
	effects := shell.Read(in.ToolInput.Command, cmp.Or(in.Cwd, p.Launch), map[string]string{
		"HOME": os.Getenv("HOME"), "XDG_CONFIG_HOME": os.Getenv("XDG_CONFIG_HOME"), "XDG_DATA_HOME": os.Getenv("XDG_DATA_HOME"),
		"CLAUDE_PROJECT_DIR": p.Launch, "git rev-parse --show-toplevel": p.Worktree,
	})
	for _, w := range effects.Writes {
		if area := touched(p, w); area != guard.Elsewhere {
			return string(area), area.Deny(filepath.Clean(w.Path))
		}
	}
	// CLAUDECODE is how a daybook command knows that an agent runs it.
	if slices.Contains(effects.Programs, "daybook") && (slices.Contains(effects.Changed, "CLAUDECODE") ||
		slices.Contains(effects.Changed, "CLAUDE_CODE_SESSION_ID") || slices.Contains(effects.Changed, "*")) {
		return "identity", guard.Refusal("Run daybook with this session's environment as it is, so that its audit trail names who acted. " +
			"If it says that only a person may do something, ask the user to.")
	}
	return "", nil
}

func touched(p project.Project, w shell.Write) guard.Area {
	if !w.Remove {
		return guard.Locate(p, w.Path)
	}
	// Removing .claude, or all that is in it, takes the views along.
	if dir, name := filepath.Split(filepath.Clean(strings.TrimSuffix(w.Path, "/*"))); name == ".claude" && project.HasStore(dir) {
		return guard.LocateEntry(p, filepath.Join(dir, project.MemoryDir))
	}
	return guard.LocateEntry(p, w.Path)
}
