package main

import (
	"fmt"
	"io"
	"strings"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
)

// printPlan shows what was found, and what taking it in would cost.
func (r *initRun) printPlan(out io.Writer) {
	t := terminal.NewTable(out)
	section := func(heading string, rows [][]string) {
		if len(rows) > 0 {
			fmt.Fprintln(out, heading)
		}
		for _, row := range rows {
			t.Row(append([]string{""}, row...)...)
		}
		_ = t.Flush()
		t = terminal.NewTable(out)
	}
	var files, drafting, leftOut [][]string
	for _, s := range r.Sources {
		files = append(files, []string{s.Kind, s.Path, describeCounts(s.ImportReport)})
	}
	if d := r.Drafting; d != nil {
		drafting = [][]string{{describeReading(d), describeCost(d)}}
	}
	for _, l := range r.LeftOut {
		leftOut = append(leftOut, []string{l.What, l.Why})
	}
	section("Files, which take no model:", files)
	section("For the drafter:", drafting)
	section("Left out:", leftOut)
	switch {
	case len(files)+len(drafting)+len(leftOut) == 0:
		fmt.Fprintln(out, "Found nothing new to take in. The memory fills as you work.")
	case r.changes() == 0 && r.Drafting == nil:
		fmt.Fprintln(out, "Nothing new to take in.")
	}
}

func describeCounts(r api.ImportReport) string {
	var parts []string
	for i, n := range []int{r.Created, r.Updated, r.Unchanged, r.Skipped} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, []string{"new", "changed", "unchanged", "skipped"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func describeCost(d *api.InitDrafting) string {
	if d.Calls == 0 {
		return "no model call, since the drafter is " + d.Drafter
	}
	return fmt.Sprintf("up to %s through the %s drafter, about $%.2f; it stops for today once another $%.2f is spent",
		plain.Count(d.Calls, "model call", "model calls"), d.Drafter, d.USD, d.Status.DailyUSD-d.Status.USD)
}

func (r *initRun) printResult() {
	say("")
	for _, s := range r.Sources {
		if s.Unchanged < len(s.Items) {
			printImport(r.app, s.Path, s.ImportReport)
		}
	}
	if d := r.Drafting; d != nil {
		for _, line := range d.Results {
			say(line)
		}
		say("capture: " + describeCapture(d.Status))
	}
	say(fmt.Sprintf(`"daybook list" shows the memories, and "daybook undo %d" takes all of this back.`, r.Undo))
}
