package main

import (
	"daybook/internal/api"
	"daybook/internal/plain"
)

type gcCmd struct {
	DryRun bool `help:"Only show what would be cleaned."`
}

func (gcCmd) Help() string {
	return "This also happens by itself. A cleaned memory stays in the journal, and restore brings it back.\n\n" + examples(`gc --dry-run`)
}

func (c *gcCmd) Run(a *app) error {
	result, err := call(a, api.Collect, api.CollectRequest{Caller: a.caller(""), DryRun: c.DryRun})
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		printPlan(result.Cleaned, c.DryRun, "clean", "cleaned")
		if result.Waiting > 0 {
			say(plain.Count(result.Waiting, "retired memory is", "retired memories are") + " still within delete.grace_period_days")
		}
	})
}
