package main

import (
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/api"
)

type undoCmd struct {
	Seq     uint64 `arg:"" optional:"" help:"The event to take back, as audit numbers it, or the one that init named."`
	Session string `placeholder:"ID" help:"Take back all that this session changed."`
	Reason  string `placeholder:"TEXT" help:"Why, for the audit trail."`
	DryRun  bool   `help:"Only show what would change."`
}

func (undoCmd) Help() string {
	return "History stays: each change is taken back by a new event. If a later change is in the way, nothing is undone.\n\n" +
		examples(`undo 42`, `undo --session 9a246e80-39af-4582-8237-cb81befe60cf --dry-run`)
}

func (c *undoCmd) Run(a *app) error {
	result, err := call(a, api.Undo, api.UndoRequest{Caller: a.caller(c.Reason), Seq: c.Seq, Session: c.Session, DryRun: c.DryRun})
	if err != nil {
		return fmt.Errorf("undo: %w", err)
	}
	return emit(a, result, func() {
		if len(result.Steps) == 0 {
			say("nothing to undo")
		}
		for _, step := range result.Steps {
			outcome := strings.TrimPrefix(string(step.Type), "memory.")
			if step.Type == events.MemoryWithdrawn {
				outcome = "unmarked"
			}
			if c.DryRun {
				say(fmt.Sprintf("would undo event %d: %s/%s would be %s", step.Undoes, step.Category, step.ID, outcome))
			} else {
				say(fmt.Sprintf("undid event %d: %s %s/%s (event %d)", step.Undoes, outcome, step.Category, step.ID, step.Seq))
			}
			printDifferences(step.Fields)
		}
	})
}
