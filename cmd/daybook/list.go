package main

import (
	"os"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
)

// Filters is the flags that choose memories.
type Filters struct {
	Status   string       `enum:"active,retired,archived,all" default:"active" help:"One of active, retired, archived or all."`
	Category categoryFlag `short:"c" placeholder:"CATEGORY" help:"Only this category."`
}

func (f Filters) selection() api.Selection {
	s := api.Selection{Category: events.Category(f.Category)}
	if f.Status != "all" {
		s.Status = events.Status(f.Status)
	}
	return s
}

type listCmd struct {
	Filters
	At pointFlag `placeholder:"POINT" help:"As they were at this sequence number, date, time or age."`
}

func (listCmd) Help() string {
	return examples(`list`, `list --status retired -c decision`, `list --at 2026-03-01`)
}

func (c *listCmd) Run(a *app) error {
	records, err := c.fetch(a)
	if err != nil {
		return err
	}
	return emit(a, records, func() {
		if len(records) == 0 {
			hint(c.whyEmpty())
			return
		}
		t := terminal.NewTable(os.Stdout, "CATEGORY", "ID", "STATUS", "UPDATED", "TITLE")
		for _, r := range records {
			t.Row(string(r.Category), r.ID, string(r.Status), inLocalZone(r.UpdatedAt, time.DateOnly), r.Title)
		}
		_ = t.Flush()
	})
}

func (c *listCmd) whyEmpty() string {
	if c.At.given() || c.Category != "" || c.Status != "active" && c.Status != "all" {
		return "No memories match."
	}
	return `No memories here. Save one with: daybook save -c decision "..."`
}

func (c *listCmd) fetch(a *app) ([]*events.Record, error) {
	if c.At.given() {
		return call(a, api.ListAt, api.ListAtRequest{Among: c.selection(), At: c.At.Point})
	}
	return call(a, api.List, c.selection())
}

func localTime(stamp string) string { return inLocalZone(stamp, "2006-01-02 15:04") }

// inLocalZone leaves a time that cannot be read as it is.
func inLocalZone(stamp, layout string) string {
	if t, err := time.Parse(time.RFC3339, stamp); err == nil {
		return t.Local().Format(layout)
	}
	return stamp
}
