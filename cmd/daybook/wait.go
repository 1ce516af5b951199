package main

import (
	"fmt"
	"slices"

	"daybook/internal/api"
	"daybook/internal/host/adapters"
)

type waitCmd struct{}

func (waitCmd) Help() string {
	return "Files that were edited by hand or by git are taken in first.\n\n" + examples(`wait`)
}

func (waitCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	for _, login := range adapters.All().Logins(p.Launch) {
		if _, err := call(a, api.ProvideLogin, login); err != nil {
			return err
		}
	}
	result, err := call(a, api.Wait, api.None{})
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		say(fmt.Sprintf("caught up at event %d", result.Seq))
		for _, line := range firstProblems(slices.Concat(result.SetAside, result.Reverted), "status --json") {
			say(line)
		}
	})
}
