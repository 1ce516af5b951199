package main

import (
	"fmt"
	"os"
	"time"

	"daybook/internal/api"
	"daybook/internal/client"
	"daybook/internal/service"
	"daybook/internal/spool"
)

type serveCmd struct {
	Idle time.Duration `default:"15m" help:"Exit after this long without work; 0 for never."`
}

func (serveCmd) Help() string { return examples(`serve --idle 0`) }

func (c *serveCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	return service.Run(a.ctx, service.Options{Project: p, Idle: c.Idle})
}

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
	if result.Stopped, err = client.Stop(p.JournalDir); err != nil {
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

type waitCmd struct{}

func (waitCmd) Help() string {
	return "Files that were edited by hand or by git are taken in first.\n\n" + examples(`wait`)
}

func (waitCmd) Run(a *app) error {
	if _, err := call(a, api.Lend, spool.LoginOf(os.Environ())); err != nil {
		return err
	}
	result, err := call(a, api.Wait, api.None{})
	if err != nil {
		return err
	}
	return emit(a, result, func() { say(fmt.Sprintf("caught up at event %d", result.Seq)) })
}
