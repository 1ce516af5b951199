package main

import (
	"os"

	"daybook/internal/api/client"
	"daybook/internal/cli/terminal"
	"daybook/internal/project"
)

// A knownProject is one that has had a service, or that the user has switched on or off.
type knownProject struct {
	Path    string `json:"path"`
	Exists  bool   `json:"exists"`
	Enabled bool   `json:"enabled"`
	Running bool   `json:"running"`
	Journal string `json:"journal,omitempty"`

	found project.Project
}

func knownProjects() ([]knownProject, error) {
	roots, err := project.Known()
	known := make([]knownProject, len(roots))
	for i, root := range roots {
		known[i].Path = root
		if p, err := project.Find(root); err == nil && p.Root == root {
			known[i] = knownProject{root, true, p.Enabled(), client.Running(p.JournalDir), p.JournalDir, p}
		}
	}
	return known, err
}

type projectsCmd struct{}

func (projectsCmd) Help() string { return examples(`projects`) }

func (projectsCmd) Run(a *app) error {
	known, err := knownProjects()
	if err != nil {
		return err
	}
	return emit(a, known, func() {
		if len(known) == 0 {
			hint("No project has a memory yet.")
			return
		}
		t := terminal.NewTable(os.Stdout, "HOOKS", "SERVICE", "PROJECT")
		for _, p := range known {
			switch {
			case !p.Exists:
				t.Row("-", "-", p.Path+" (gone)")
			case p.Running:
				t.Row(onOff(p.Enabled), "running", p.Path)
			default:
				t.Row(onOff(p.Enabled), "stopped", p.Path)
			}
		}
		_ = t.Flush()
	})
}
