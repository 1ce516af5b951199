package main

import (
	"errors"

	"daybook/internal/api/client"
	"daybook/internal/lib/owner"
	"daybook/internal/project"
)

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
	if err := owner.CheckRoot(project.DataDir()); err != nil {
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
