package main

import (
	"os"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/clock"
)

// Filters is the flags that choose memories.
type Filters struct {
	Status   string       `enum:"active,retired,archived,all" default:"active" help:"One of active, retired, archived or all."`
	Category categoryFlag `short:"c" placeholder:"CATEGORY" help:"Only this category."`
	Tags     []string     `name:"tag" short:"t" placeholder:"TAG" help:"Only those with this tag. Repeat the flag to ask for several."`
	Since    string       `placeholder:"WHEN" help:"Only those saved or updated since this date, time, age or day, such as yesterday or tuesday. Old session summaries then count too."`
	Until    string       `placeholder:"WHEN" help:"Only those saved or updated until then, that day included."`
	Sessions bool         `help:"Only session summaries, also those that the limits have retired."`
}

func (f Filters) selection() (api.Selection, error) {
	return api.Filters{
		Status: f.Status, Category: events.Category(f.Category), Tags: f.Tags, Since: f.Since, Until: f.Until, Sessions: f.Sessions,
	}.Selection(clock.Now())
}

// narrow reports whether the filters leave out an active memory.
func (f Filters) narrow() bool {
	return f.Status != "active" && f.Status != api.AnyStatus || f.Category != "" || len(f.Tags) > 0 || f.Since != "" || f.Until != "" || f.Sessions
}

type listCmd struct {
	Filters
	At pointFlag `placeholder:"POINT" help:"As they were at this sequence number, date, time or age."`
}

func (listCmd) Help() string {
	return examples(`list`, `list --status retired -c decision`, `list --tag billing --since monday`, `list --at 2026-03-01`)
}

func (c *listCmd) Run(a *app) error {
	records, err := c.fetch(a)
	if err != nil {
		return err
	}
	return emit(a, records, func() {
		switch {
		case len(records) > 0:
			printList(records, terminal.Width(os.Stdout))
		case c.At.given() || c.narrow():
			hint("No memories match.")
		default:
			hint(`No memories here. Save one with: daybook save -c decision "..."`)
		}
	})
}

// printList gives each memory one line. On a narrow screen the title gets the room of the date, and that of the
// status if all are active. screen is zero for a pipe.
func printList(records []*events.Record, screen int) {
	const wide = 120
	roomy := screen == 0 || screen >= wide
	withStatus := roomy || slices.ContainsFunc(records, func(r *events.Record) bool { return r.Status != events.StatusActive })
	t := terminal.NewTable(os.Stdout)
	row := func(category, id, status, updated, title string) {
		cells := []string{category, id}
		if withStatus {
			cells = append(cells, status)
		}
		if roomy {
			cells = append(cells, updated)
		}
		t.Row(append(cells, title)...)
	}
	row("CATEGORY", "ID", "STATUS", "UPDATED", "TITLE")
	for _, r := range records {
		row(string(r.Category), r.ID, string(r.Status), inLocalZone(r.UpdatedAt, time.DateOnly), r.Title)
	}
	_ = t.FlushClipped()
}

func (c *listCmd) fetch(a *app) ([]*events.Record, error) {
	among, err := c.selection()
	if err != nil {
		return nil, err
	}
	if c.At.given() {
		return call(a, api.ListAt, api.ListAtRequest{Among: among, At: c.At.Point})
	}
	return call(a, api.List, among)
}

func localTime(stamp string) string { return inLocalZone(stamp, "2006-01-02 15:04") }

// inLocalZone leaves a time that cannot be read as it is.
func inLocalZone(stamp, layout string) string {
	if t, err := time.Parse(time.RFC3339, stamp); err == nil {
		return t.Local().Format(layout)
	}
	return stamp
}
