package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/api"
	"daybook/internal/plain"
)

type reviewCmd struct {
	List   reviewListCmd   `cmd:"" default:"1" help:"List what waits for you."`
	Accept reviewAcceptCmd `cmd:"" help:"Save held drafts."`
	Reject reviewRejectCmd `cmd:"" help:"Drop held drafts."`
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
		api.Doubts
	}{result, doubted}
	return emit(a, all, func() {
		printHeld(all.Held)
		printDoubts(all.Doubts)
	})
}

func printHeld(held []api.HeldDraft) {
	if len(held) == 0 {
		say("no drafts are held")
		return
	}
	for _, d := range held {
		say(fmt.Sprintf("%d  %s %s/%s: %s", d.Seq, d.Action, d.Category, d.ID, plain.Line(d.Title)))
		if d.Record != nil {
			for _, section := range d.Record.Sections() {
				say("    " + section.Name + ": " + plain.Line(strings.Join(section.Lines, "; ")))
			}
		}
		for _, quote := range d.Evidence {
			say("    > " + plain.Line(quote))
		}
		say("    held because " + plain.Line(d.Reason) + "\n")
	}
	hint(fmt.Sprintf(`Save one with "daybook review accept %d", or drop it with "daybook review reject %[1]d".`, held[0].Seq))
}

// heldChoice is the drafts that a command is about.
type heldChoice struct {
	Drafts []string `arg:"" optional:"" name:"draft" help:"A draft's number or id, as the list shows it."`
	All    bool     `help:"Every held draft."`
	Reason string   `placeholder:"TEXT" help:"Why, for the audit trail."`
}

type (
	reviewAcceptCmd struct{ heldChoice }
	reviewRejectCmd struct{ heldChoice }
)

func (c *reviewAcceptCmd) Run(a *app) error { return c.settle(a, true) }
func (c *reviewRejectCmd) Run(a *app) error { return c.settle(a, false) }

func (c *heldChoice) settle(a *app, accept bool) error {
	waiting, err := call(a, api.Review, api.None{})
	if err != nil {
		return err
	}
	chosen, err := c.among(waiting.Held)
	if err != nil {
		return err
	}
	results := []api.Written{}
	for _, d := range chosen {
		result, err := call(a, api.Settle, api.SettleRequest{Caller: a.caller(c.Reason), Seq: d.Seq, Accept: accept})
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
	return emit(a, results, func() {})
}

func (c *heldChoice) among(held []api.HeldDraft) (chosen []api.HeldDraft, err error) {
	const see = `"daybook review" shows their numbers`
	if c.All == (len(c.Drafts) > 0) {
		return nil, fmt.Errorf("name the drafts, or pass --all; %s", see)
	} else if c.All {
		return held, nil
	}
	for _, name := range c.Drafts {
		named := slices.DeleteFunc(slices.Clone(held), func(d api.HeldDraft) bool {
			return name != strconv.FormatUint(d.Seq, 10) && name != d.ID
		})
		if len(named) != 1 {
			return nil, fmt.Errorf("%d held drafts are called %s; %s", len(named), name, see)
		}
		chosen = append(chosen, named[0])
	}
	return chosen, nil
}
