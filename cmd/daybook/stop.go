package main

import (
	"daybook/internal/api/client"
)

type stopCmd struct{}

func (stopCmd) Help() string {
	return "The next command or prompt starts it again.\n\n" + examples(`stop`)
}

func (stopCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	var result struct {
		Stopped bool `json:"stopped"`
	}
	result.Stopped, err = client.Stop(p.JournalDir)
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		if result.Stopped {
			say("stopped")
		} else {
			say("not running")
		}
	})
}
