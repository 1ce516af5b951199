package session

import (
	"path/filepath"

	"daybook/internal/host"
	"daybook/internal/project"
	"daybook/internal/recall"
	"daybook/projections/state"
)

// suggestInit tells of init once in a project's life, if it has no memory yet.
func (h *Handler) suggestInit(e *host.Event) {
	empty := true
	h.opts.Ledger.Read(func(s *state.State) {
		for range s.All() {
			empty = false
			break
		}
	})
	if empty && !e.Unattended {
		h.opts.Notices.Raise("empty", `This project's memory is empty. "daybook init" shows what it could start from, `+
			"such as decision records, rule files and past sessions.")
	}
}

// A start is where a session of a host has started.
type start struct{ host, launch string }

func startOf(e *host.Event) start { return start{e.Host, e.Launch} }

// loadedIn returns what the host has given the model in the session of e. The files are read when that is
// first needed after a session has started in the same directory.
func (h *Handler) loadedIn(e *host.Event) recall.Loaded {
	if kept, ok := h.loaded.Load(startOf(e)); ok {
		return kept.(recall.Loaded)
	}
	p := h.opts.Project
	if launched, err := project.Find(e.Launch); e.Launch != "" && err == nil {
		p = launched
	}
	var loaded recall.Loaded
	for _, file := range h.opts.Hosts.Instructions(e.Host, p, e.Login) {
		name, _ := filepath.Rel(p.Worktree, file.Path) // a file on another volume needs no name
		loaded.Add(filepath.ToSlash(name), file.Text)
	}
	h.loaded.Store(startOf(e), loaded)
	return loaded
}
