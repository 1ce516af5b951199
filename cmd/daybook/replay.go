package main

import (
	"fmt"
	"os"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
	"daybook/projections/views"
)

type replayCmd struct {
	Check bool      `help:"Change nothing, and fail if anything differs from a rebuild."`
	Out   string    `placeholder:"DIR" help:"Write the files into this new or empty folder, and leave the live ones alone."`
	At    pointFlag `placeholder:"POINT" help:"With --out, as they were at this sequence number, date, time or age."`
}

func (replayCmd) Help() string {
	return "Edits that you made to the files are adopted first, so none is lost.\n\n" + examples(`replay`, `replay --check`, `replay --at 7d --out last-week`)
}

func (c *replayCmd) Run(a *app) error {
	if c.Out != "" || c.At.given() {
		return c.writeOut(a)
	}
	result, err := call(a, api.Replay, api.ReplayRequest{Check: c.Check})
	if err != nil {
		return err
	}
	err = emit(a, result, func() {
		size := plain.Count(int(result.Events), "event", "events") + ", " + plain.Count(result.Memories, "memory", "memories")
		switch {
		case !c.Check:
			say("replayed " + size)
		case len(result.Drift) == 0:
			say("no drift in " + size)
		default:
			printProblems(result.Drift)
		}
	})
	if c.Check && len(result.Drift) > 0 {
		return fmt.Errorf(`drift in %s; "daybook replay" rewrites the views`, plain.Count(len(result.Drift), "place", "places"))
	}
	return err
}

func printProblems(problems []views.Problem) {
	t := terminal.NewTable(os.Stdout)
	for _, p := range problems {
		t.Row(p.Path, p.What)
	}
	_ = t.Flush()
}
