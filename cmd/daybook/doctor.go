package main

import (
	"errors"
	"os"
	"slices"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/tools/doctor"
)

type doctorCmd struct{}

func (doctorCmd) Help() string {
	return "It changes nothing, and exits non-zero if a check fails.\n\n" + examples(`doctor`)
}

func (doctorCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	a.quiet = true // the findings repeat the service's warnings, with their fixes
	var result struct {
		Healthy  bool             `json:"healthy"`
		Findings []doctor.Finding `json:"findings"`
	}
	result.Findings = doctor.Examine(a.ctx, p, func() (api.Status, error) {
		status, err := askStatus(a)
		if err == nil {
			status.Secrets, err = call(a, api.FindSecrets, api.None{})
		}
		return status, err
	})
	result.Healthy = !slices.ContainsFunc(result.Findings, doctor.Finding.Failed)
	err = emit(a, result, func() {
		t := terminal.NewTable(os.Stdout)
		for _, f := range result.Findings {
			t.Row(f.Level, f.Check, f.Detail)
			if f.Fix != "" {
				t.Row("", "", "fix: "+f.Fix)
			}
		}
		_ = t.Flush()
	})
	if err == nil && !result.Healthy {
		return errors.New("a check failed")
	}
	return err
}
