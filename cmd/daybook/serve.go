package main

import (
	"time"

	"daybook/internal/host/adapters"
	"daybook/internal/service"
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
	return service.Run(a.ctx, service.Options{Project: p, Hosts: adapters.All(), Idle: c.Idle})
}
