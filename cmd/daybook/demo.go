package main

import (
	"daybook/internal/api/client"
	"daybook/tools/demo"
)

type demoCmd struct{}

func (demoCmd) Help() string {
	return "It needs no model, network or account, and leaves nothing behind.\n\n" + examples(`demo`)
}

func (demoCmd) Run(a *app) error {
	bin, err := client.BinDir()
	if err != nil {
		return err
	}
	var steps []demo.Step
	err = demo.Run(a.ctx, bin, func(step demo.Step) {
		if steps = append(steps, step); a.json {
			return
		}
		if step.About != "" {
			say("# " + step.About)
		}
		say(step.Action + "\n" + step.Output)
	})
	if err != nil {
		return err
	}
	return emit(a, steps, func() { say(`That was a scratch project. "daybook install" sets daybook up for your own.`) })
}
