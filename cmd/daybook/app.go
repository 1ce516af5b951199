package main

import (
	"context"
	"fmt"
	"os"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/cli/terminal"
	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

// app is what every command works with. Results go to standard output, all else to standard error.
type app struct {
	ctx     context.Context
	json    bool
	agent   host.Identity // that started this process, if one did
	from    string        // the root of the project from which the personal store is used
	project func() (project.Project, error)
	// checkout is project for a command that needs only the files, and so no home directory.
	checkout func() (project.Project, error)

	bar    terminal.Bar
	warned map[string]bool
	quiet  bool // the command shows warnings in its own way
}

func newApp(ctx context.Context, dir string, json bool) *app {
	agent := dialects.Identity()
	dir = dialects.LaunchDir(dir, agent)
	return &app{
		ctx: ctx, json: json, agent: agent, bar: terminal.Bar{Out: os.Stderr}, warned: map[string]bool{},
		project:  func() (project.Project, error) { return project.Find(dir) }, // anew, since a call may move the journal
		checkout: func() (project.Project, error) { return project.FindCheckout(dir) },
	}
}

// call performs an operation of the project's service.
func call[Request, Result any](a *app, op rpc.Op[Request, Result], request Request) (result Result, err error) {
	p, err := a.project()
	if err != nil {
		return result, err
	}
	c := client.Client{Project: p, Listener: rpc.Listener{Warning: a.warn}}
	if terminal.IsTerminal(os.Stderr) {
		c.Listener.Progress = func(p rpc.Progress) { a.bar.Show(p.Task, p.Done, p.Total) }
		defer a.bar.Clear()
	}
	return client.Call(a.ctx, c, op, request)
}

// caller identifies this process for one write. Outside a project it is empty, and call then reports the
// error.
func (a *app) caller(reason string) api.Caller {
	p, err := a.project()
	if err != nil {
		return api.Caller{}
	}
	c := api.NewCaller(p, a.agent)
	c.Reason, c.Project = reason, a.from
	return c
}

// onlyPerson refuses what an agent may not do on the user's behalf.
func (a *app) onlyPerson(what string) error {
	if a.agent.Name != "" {
		return api.OnlyPerson(what)
	}
	return nil
}

// warn says each thing once, however many calls a command makes.
func (a *app) warn(text string) {
	if !a.warned[text] && !a.quiet {
		a.warned[text] = true
		a.bar.Clear()
		fmt.Fprintln(os.Stderr, "warning:", plain.Line(advice(text)))
	}
}
