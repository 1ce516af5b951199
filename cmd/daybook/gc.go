package main

import (
	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type gcCmd struct {
	DryRun bool `help:"Only show what would be cleaned."`
	Erase  bool `help:"Also erase every cleaned memory for good. Needs --yes."`
	Yes    bool `help:"Confirm --erase."`
}

func (gcCmd) Help() string {
	return "This also happens by itself. A cleaned memory stays in the journal, and restore brings it back.\n\n" + examples(`gc --dry-run`, `gc --erase --yes`)
}

func (c *gcCmd) Run(a *app) error {
	if c.Erase && !c.Yes && !c.DryRun {
		return errUnconfirmed
	}
	var result struct {
		api.Cleaned
		Erased *api.Erased `json:"erased,omitempty"`
	}
	var err error
	result.Cleaned, err = call(a, api.Collect, api.CollectRequest{Caller: a.caller(""), DryRun: c.DryRun})
	if err == nil && c.Erase {
		result.Erased = new(api.Erased)
		*result.Erased, err = erase(a, api.EraseRequest{Cleaned: true, DryRun: c.DryRun})
	}
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		printPlan(result.Cleaned.Cleaned, c.DryRun, "clean", "cleaned")
		if c.Erase {
			printErased(*result.Erased, c.DryRun)
		}
		if result.Waiting > 0 {
			say(plain.Count(result.Waiting, "retired memory is", "retired memories are") + " still within delete.grace_period_days")
		}
	})
}
