package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host/adapters"
	"daybook/internal/project"
	"daybook/tools/importers"
)

type initCmd struct {
	DryRun    bool `help:"Only show what was found and what it would cost."`
	Yes       bool `help:"Take it all in without asking. From a person, that allows the model calls too."`
	FilesOnly bool `help:"Take in only the files, and leave past sessions and commits."`
}

func (initCmd) Help() string {
	return "It finds decision records, other tools' rule files, auto memory and claude-mem's database, and has the drafter read past sessions " +
		"and the commits that give a reason. It is safe to repeat, and names the one undo that takes it back.\n\n" +
		examples(`init`, `init --dry-run`, `init --yes --files-only`)
}

// An initRun is one run of init, from its plan to its result.
type initRun struct {
	*app
	api.InitReport
	here     project.Project
	sources  []importers.Source
	captures []api.CapturedStretch
}

func (c *initCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	r := &initRun{app: a, here: p, InitReport: api.InitReport{DryRun: true, LeftOut: []api.LeftOut{}}}
	if err = r.planImports(); err == nil && !c.FilesOnly {
		err = r.planDrafting()
	}
	if err != nil {
		return fmt.Errorf("init: %w", err)
	}
	if c.DryRun || r.changes() == 0 && r.Drafting == nil {
		r.DryRun = c.DryRun
		return emit(a, r.InitReport, func() { r.printPlan(os.Stdout) })
	}
	if !a.json {
		r.printPlan(os.Stdout)
	} else if !c.Yes { // nobody should agree unseen
		r.printPlan(os.Stderr)
	}
	if !c.Yes && !r.ask() {
		return errors.New("nothing was taken in; add --yes to go on")
	}
	err = r.takeIn()
	if r.Undo != 0 {
		err = cmp.Or(err, emit(a, r.InitReport, r.printResult))
	}
	if err != nil {
		return fmt.Errorf("init: %w", err)
	}
	return nil
}

func (r *initRun) planImports() error {
	hosts := adapters.All()
	var loaded []string
	for _, file := range hosts.Instructions(hosts[0].Profile().ID, r.here, hosts[0].LoginAt(r.here.Launch)) {
		loaded = append(loaded, file.Path)
	}
	sources, leftOut, err := importers.Find(r.ctx, r.here, hosts.AutoMemory(r.here), loaded)
	if err != nil {
		return err
	}
	r.sources, r.LeftOut = sources, append(r.LeftOut, leftOut...)
	return r.importAll(events.Ref{})
}

// importAll imports the sources as one, so that a dry run also knows which of them repeat each other.
func (r *initRun) importAll(run events.Ref) error {
	defer r.bar.Clear()
	request := api.ImportRequest{Caller: r.caller(""), DryRun: r.DryRun, Cause: run, Redo: true}
	r.Sources = []api.InitSource{}
	for i, source := range r.sources {
		report, err := source.Import(r.importOptions(r.here, request, i == len(r.sources)-1))
		report.DryRun = r.DryRun
		r.Sources = append(r.Sources, api.InitSource{Path: source.Path, ImportReport: report})
		if err != nil && !errors.Is(err, importers.ErrAllSkipped) {
			return fmt.Errorf("%s: %w", source.Path, err)
		}
	}
	return nil
}

// changes returns how many memories the imports create or update.
func (r *initRun) changes() (n int) {
	for _, s := range r.Sources {
		n += s.Created + s.Updated
	}
	return n
}

// ask drops what the person at the terminal declines, and reports whether anything is left.
func (r *initRun) ask() bool {
	if r.changes() == 0 || !confirm("Take in the files?") {
		r.sources = nil
	}
	if r.Drafting != nil && !confirm(r.draftingQuestion()) {
		r.Drafting = nil
	}
	return r.sources != nil || r.Drafting != nil
}

func (r *initRun) takeIn() error {
	run, err := call(r.app, api.StartInit, r.caller(""))
	if err != nil {
		return err
	}
	r.DryRun, r.Undo = false, run.Seq
	if err := r.importAll(run); err != nil || r.Drafting == nil {
		return err
	}
	return r.draft(run)
}
