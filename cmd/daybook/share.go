package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"daybook/events"
	"daybook/internal/lib/owner"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/team/share"
)

type shareCmd struct {
	Also   []categoryFlag `xor:"also" placeholder:"CATEGORY" help:"Share this too, besides decisions, constraints, runbooks and tech debt."`
	Except []categoryFlag `xor:"except" placeholder:"CATEGORY" help:"Keep this out of git."`
	Branch string         `xor:"branch" placeholder:"NAME" help:"The default branch, if it is not the remote's HEAD, main or master."`
	Undo   bool           `xor:"also,except,branch" help:"Stop sharing. The memories stay on this machine."`
}

func (shareCmd) Help() string {
	return "It says what to commit, and never commits. It also converts a store that is committed already, and is safe to repeat. " +
		"Run it once in each clone, to install the merge driver.\n\n" + examples(`share`, `share --also preference --except tech_debt`, `share --undo`)
}

func (c *shareCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	if err := a.onlyPerson("choose which memories are committed"); err != nil {
		return err
	}
	if err := owner.CheckRoot(filepath.Join(p.Worktree, project.MemoryDir)); err != nil {
		return err
	}
	var result share.Result
	if c.Undo {
		result, err = share.Undo(a.ctx, p)
	} else {
		result, err = share.SetUp(a.ctx, p, share.Choice{Also: categoriesOf(c.Also), Except: categoriesOf(c.Except), Branch: c.Branch})
	}
	if err != nil {
		return err
	}
	for _, change := range result.Changed {
		recordSetting(a, change)
	}
	if !c.Undo {
		warnOfProblems(a, p)
	}
	if err := emit(a, result, func() { c.print(p, result) }); err != nil || result.HiddenBy == "" {
		return err
	}
	return fmt.Errorf(`the rule %s hides the memories from git. %s Then run "daybook share" again`, result.HiddenBy, share.Unhide)
}

func categoriesOf(flags []categoryFlag) (categories []events.Category) {
	for _, flag := range flags {
		categories = append(categories, events.Category(flag))
	}
	return categories
}

// warnOfProblems names what should not be committed, such as a secret that an earlier release has stored.
func warnOfProblems(a *app, p project.Project) {
	report, err := share.Check(a.ctx, p)
	if err != nil {
		a.warn("the memories were not checked: " + err.Error())
	}
	for _, problem := range report.Problems {
		a.warn(describeProblem(problem))
	}
}

func (c *shareCmd) print(p project.Project, r share.Result) {
	say("shared through git: " + cmp.Or(folders(r.Shared), "none"))
	say("kept on this machine: " + cmp.Or(folders(r.Private), "none"))
	if len(r.Untracked) > 0 {
		say("no longer tracked: " + plain.Count(len(r.Untracked), "file", "files") + ", still here and in git's history")
	}
	if r.HiddenBy != "" {
		return
	}
	if !r.Commit {
		say("There is nothing to commit.")
		return
	}
	git, subject := "\n  git ", "Share the project's memories"
	if p.Launch != p.Worktree {
		git += "-C " + plain.ShellWord(p.Worktree) + " "
	}
	if c.Undo {
		subject = "Stop sharing the project's memories"
	}
	steps := git + `commit -m "` + subject + `"`
	if len(r.Add) > 0 {
		steps = git + "add " + strings.Join(r.Add, " ") + steps
	}
	say("\nTo commit this:" + steps)
}
