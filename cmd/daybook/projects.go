package main

import (
	"errors"
	"os"

	"daybook/internal/client"
	"daybook/internal/project"
	"daybook/internal/terminal"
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

type (
	enableCmd  struct{}
	disableCmd struct{}
)

func (enableCmd) Help() string { return examples(`enable`) }

func (disableCmd) Help() string {
	return "The choice is yours alone: it is kept outside the repository. Commands still work. " +
		"DAYBOOK_DISABLE=1 turns the hooks off everywhere.\n\n" + examples(`disable`)
}

func (enableCmd) Run(a *app) error  { return switchHooks(a, true) }
func (disableCmd) Run(a *app) error { return switchHooks(a, false) }

func switchHooks(a *app, on bool) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	if err := a.onlyPerson("turn the hooks " + onOff(on)); err != nil { // the guards are among them
		return err
	}
	if err = p.SetEnabled(on); !on {
		_, stopErr := client.Stop(p.JournalDir)
		err = errors.Join(err, stopErr)
	}
	if err != nil {
		return err
	}
	result := knownProject{p.Root, true, on, client.Running(p.JournalDir), p.JournalDir, p}
	return emit(a, result, func() { say("hooks are " + onOff(on) + " in " + p.Root) })
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
