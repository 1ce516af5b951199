package main

import (
	"errors"
	"fmt"

	"daybook/internal/lib/plain"
	"daybook/internal/team/share"
)

type checkCmd struct{}

func (checkCmd) Help() string {
	return "It fails on an invalid record, a secret, a merge conflict marker, and a private file in a shared store. " +
		"It changes nothing and needs no journal, service or home directory, so it suits CI.\n\n" + examples(`check`, `check --json`)
}

func (checkCmd) Run(a *app) error {
	p, err := a.checkout()
	if err != nil {
		return err
	}
	report, err := share.Check(a.ctx, p)
	if err != nil {
		return err
	}
	err = emit(a, report, func() {
		for _, path := range report.LeftAlone {
			hint(plain.Line(path) + ": not checked, since it is not a memory")
		}
		for _, problem := range report.Problems {
			say(describeProblem(problem))
		}
		if report.OK {
			say("ok: " + plain.Count(report.Memories, "memory", "memories"))
		}
	})
	if err == nil && !report.OK {
		return errors.New("the check found " + plain.Count(len(report.Problems), "problem", "problems"))
	}
	return err
}

func describeProblem(p share.Problem) string {
	if p.Line > 0 {
		return plain.Line(fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.What))
	}
	return plain.Line(p.Path + ": " + p.What)
}
