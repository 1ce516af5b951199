package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type reviewCmd struct {
	List   reviewListCmd   `cmd:"" default:"1" help:"List what waits for you."`
	Accept reviewAcceptCmd `cmd:"" help:"Save held drafts, or take the change that lost a conflict."`
	Reject reviewRejectCmd `cmd:"" help:"Drop held drafts, or the change that lost a conflict."`
}

func (reviewCmd) Help() string { return examples(`review`, `review accept 42`, `review reject --all`) }

type reviewListCmd struct{}

func (reviewListCmd) Run(a *app) error {
	result, err := call(a, api.Review, api.None{})
	if err != nil {
		return err
	}
	doubted, err := doubts(a)
	if err != nil {
		return err
	}
	all := struct {
		api.Reviewed
		api.LintResult
	}{result, doubted}
	return emit(a, all, func() {
		printHeld(all.Held)
		printConflicts(all.Conflicts)
		printDoubts(all.LintResult)
		remindOfPersonal()
	})
}

func printHeld(held []api.HeldDraft) {
	if len(held) == 0 {
		say("no drafts are held")
		return
	}
	for _, d := range held {
		say(fmt.Sprintf("%d  %s %s/%s: %s", d.Seq, d.Action, d.Category, d.ID, plain.Line(d.Title)))
		if len(d.Fields) > 0 {
			printDifferences(d.Fields)
		} else if d.Record != nil {
			for _, section := range d.Record.Sections() {
				say("    " + section.Name + ": " + plain.Line(strings.Join(section.Lines, "; ")))
			}
		}
		if old := d.Supersedes; old != nil {
			say(fmt.Sprintf("    supersedes %s: %s", old, plain.Line(old.Title)))
		}
		for _, quote := range d.Evidence {
			say("    > " + plain.Line(quote))
		}
		if d.Refusal != "" {
			say("    cannot be accepted: " + plain.Line(d.Refusal))
		}
		say("    held because " + plain.Line(d.Reason) + "\n")
	}
	hint(fmt.Sprintf(`Save one with "daybook review accept %d", or drop it with "daybook review reject %[1]d".`, held[0].Seq))
}

func printConflicts(conflicts []api.Conflict) {
	if len(conflicts) == 0 {
		return
	}
	say("Conflicts. Each of these changes (+) lost to another that was made at the same time (-):")
	for _, c := range conflicts {
		say(fmt.Sprintf("%d  %s/%s, by %s at %s", c.Seq, c.Category, c.ID, plain.Line(c.Author.String()), localTime(c.Time)))
		printDifferences(c.Fields)
	}
	hint(fmt.Sprintf(`Take one after all with "daybook review accept %d", or let it go with "daybook review reject %[1]d".`, conflicts[0].Seq))
}

// reviewChoice is the drafts and conflicts that a command is about.
type reviewChoice struct {
	Drafts []string `arg:"" optional:"" name:"item" help:"The number or id of a draft or a conflict, as the list shows it."`
	All    bool     `help:"Every held draft."`
	Reason string   `placeholder:"TEXT" help:"Why, for the audit trail."`
}

type (
	reviewAcceptCmd struct{ reviewChoice }
	reviewRejectCmd struct{ reviewChoice }
)

func (c *reviewAcceptCmd) Run(a *app) error { return c.resolve(a, true) }
func (c *reviewRejectCmd) Run(a *app) error { return c.resolve(a, false) }

func (c *reviewChoice) resolve(a *app, accept bool) error {
	waiting, err := call(a, api.Review, api.None{})
	if err != nil {
		return err
	}
	chosen, err := c.among(waiting)
	if err != nil {
		return err
	}
	results := []api.Written{}
	for _, d := range chosen {
		result, err := call(a, api.ResolveReview, api.ResolveReviewRequest{Caller: a.caller(c.Reason), Seq: d.Seq, Accept: accept})
		if err != nil {
			return err
		}
		if accept && result.Status == api.StatusRejected {
			return fmt.Errorf("draft %d could not be saved: %s", d.Seq, result.Reason)
		}
		if result.ID == "" {
			result.ID, result.Category = d.ID, d.Category
		}
		if results = append(results, result); !a.json {
			say(result.Status + " " + result.ID)
		}
	}
	return emit(a, results, func() {
		if len(results) == 0 {
			say("no drafts are held")
		}
	})
}

func (c *reviewChoice) among(waiting api.Reviewed) (chosen []api.HeldDraft, err error) {
	const see = `"daybook review" shows their numbers`
	if c.All == (len(c.Drafts) > 0) {
		return nil, fmt.Errorf("name the drafts, or pass --all; %s", see)
	} else if c.All {
		return waiting.Held, nil
	}
	held := waiting.Held
	for _, conflict := range waiting.Conflicts {
		held = append(held, api.HeldDraft{Seq: conflict.Seq, ID: conflict.ID, Category: conflict.Category})
	}
	for _, name := range c.Drafts {
		named := slices.DeleteFunc(slices.Clone(held), func(d api.HeldDraft) bool {
			return name != strconv.FormatUint(d.Seq, 10) && name != d.ID
		})
		if len(named) == 0 {
			return nil, fmt.Errorf("no held draft or conflict is called %s; %s", name, see)
		} else if len(named) > 1 {
			return nil, fmt.Errorf("%d held drafts or conflicts are called %s; %s", len(named), name, see)
		}
		chosen = append(chosen, named[0])
	}
	return chosen, nil
}
