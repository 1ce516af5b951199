package main

import (
	"fmt"
	"strings"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type supersedeCmd struct {
	Old        string `arg:"" help:"The memory that no longer holds."`
	New        string `arg:"" help:"The memory that replaces it."`
	Reason     string `placeholder:"TEXT" help:"Why, for the audit trail."`
	IfRevision *int   `placeholder:"N" help:"Fail unless the old memory is still at revision N."`
}

func (supersedeCmd) Help() string {
	return "The old memory's words then lead to the new one, which says what it replaced and when. restore or undo takes that back.\n\n" +
		examples(`supersede poll-carriers carriers-push-events --reason "Polling hit the rate limit"`)
}

func (c *supersedeCmd) Run(a *app) error {
	result, err := call(a, api.Supersede, api.SupersedeRequest{Caller: a.caller(c.Reason), Old: c.Old, New: c.New, IfRevision: c.IfRevision})
	return written(a, "supersede "+c.Old, result, err)
}

type confirmCmd struct {
	Move
	KeepFiles bool `help:"Keep the related files that are gone, such as those on another branch."`
}

func (confirmCmd) Help() string {
	return "Its related files are compared with today's from now on, and those that are gone are dropped from it.\n\n" +
		examples(`confirm use-postgres`)
}

func (c *confirmCmd) Run(a *app) error {
	result, err := call(a, api.Confirm, api.ConfirmRequest{Caller: a.caller(c.Reason), ID: c.ID, KeepFiles: c.KeepFiles, IfRevision: c.IfRevision})
	return written(a, "confirm "+c.ID, result, err)
}

type keepBothCmd struct {
	ID     string `arg:"" help:"One memory of the pair."`
	Other  string `arg:"" help:"The other one."`
	Reason string `placeholder:"TEXT" help:"Why, for the audit trail."`
}

func (keepBothCmd) Help() string {
	return examples(`keep-both staging-rate-limit production-rate-limit`)
}

func (c *keepBothCmd) Run(a *app) error {
	result, err := call(a, api.KeepBoth, api.KeepBothRequest{Caller: a.caller(c.Reason), IDs: [2]string{c.ID, c.Other}})
	if err != nil {
		return fmt.Errorf("keep-both: %w", err)
	}
	return emit(a, result, func() {
		say(fmt.Sprintf("kept %s and %s; review leaves the pair out until either is reworded", c.ID, c.Other))
	})
}

// printConsequences says what a write did to other memories and to related files, and what it may call for.
func printConsequences(w api.Written) {
	if w.Superseded != nil {
		say("superseded " + titled(*w.Superseded))
	}
	if w.SupersededBy != nil {
		say("replaced by " + titled(*w.SupersededBy))
	}
	if len(w.Dropped) > 0 {
		say("dropped the files that are gone: " + plain.Line(strings.Join(w.Dropped, ", ")))
	}
	if len(w.Nearest) > 0 {
		say(advice(fmt.Sprintf(`nearest; if it reverses one, run "daybook supersede ID %s":`, w.ID)))
		for _, near := range w.Nearest {
			say("  " + titled(near))
		}
	}
}

func titled(m api.Named) string { return m.String() + ": " + plain.Line(m.Title) }

func describeLinks(links ...api.Supersession) (lines []string) {
	for _, link := range links {
		lines = append(lines, fmt.Sprintf("%s (%s)", titled(link.Named), localTime(link.Time)))
	}
	return lines
}
