package main

import (
	"errors"

	"daybook/events"
	"daybook/internal/api"
)

type enforceCmd struct {
	Category    categoryFlag `short:"c" placeholder:"CATEGORY" help:"Only this category. With --max-retained, the default is session_summary."`
	MaxRetained *int         `placeholder:"N" help:"Keep the newest N this once, whatever is configured."`
	MaxRetire   *int         `placeholder:"N" help:"Retire at most N in each category."`
	DryRun      bool         `help:"Only show what would be retired."`
}

func (enforceCmd) Help() string {
	return "The configured limits are applied after every write. Use this to try or apply tighter ones.\n\n" +
		examples(`enforce --max-retained 3 --dry-run`, `enforce -c tech_debt --max-retained 20`)
}

func (c *enforceCmd) Run(a *app) error {
	r := api.EnforceRequest{Caller: a.caller(""), Category: events.Category(c.Category), DryRun: c.DryRun}
	for field, flag := range map[*int]*int{&r.MaxRetained: c.MaxRetained, &r.MaxRetire: c.MaxRetire} {
		if flag == nil {
			continue
		}
		*field = *flag
		if *flag < 1 {
			return errors.New("--max-retained and --max-retire should be at least 1")
		}
	}
	result, err := call(a, api.Enforce, r)
	if err != nil {
		return err
	}
	return emit(a, result, func() { printPlan(result.Retired, c.DryRun, "retire", "retired") })
}

func printPlan(ids []string, dryRun bool, verb, done string) {
	if len(ids) == 0 {
		say("nothing to " + verb)
	}
	if dryRun {
		done = "would " + verb
	}
	for _, id := range ids {
		say(done + " " + id)
	}
}
