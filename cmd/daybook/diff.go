package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/jsondoc"
)

// pointFlag is a POINT at which the store is looked at. A bare date stands for the end of that day.
type pointFlag struct{ api.Point }

func (p *pointFlag) UnmarshalText(text []byte) (err error) {
	p.Point, err = api.ParsePoint(string(text), clock.Now(), api.EndOfDay)
	return err
}

func (p pointFlag) given() bool { return p != pointFlag{} }

type diffCmd struct {
	ID  string `arg:"" optional:"" help:"Only this memory."`
	Old *int   `arg:"" optional:"" help:"Its revision to compare from. The default is the one before the latest."`
	New *int   `arg:"" optional:"" help:"Its revision to compare to. The default is the latest."`

	From pointFlag `placeholder:"POINT" help:"Compare from this sequence number, date, time or age."`
	To   pointFlag `placeholder:"POINT" help:"Compare to this one. The default is now."`
}

func (diffCmd) Help() string {
	return examples(`diff use-postgres`, `diff use-postgres 1 3`, `diff --from 2d`, `diff --from 120 --to 180`)
}

func (c *diffCmd) Run(a *app) error {
	switch points := c.From.given() || c.To.given(); {
	case points && c.Old != nil:
		return errors.New("give either revisions, or --from and --to")
	case !points && c.ID == "":
		return errors.New(`name a memory, or a point to compare the store from, as in "daybook diff --from 2d"`)
	}
	changes, err := call(a, api.Diff, api.DiffRequest{ID: c.ID, From: c.From.Point, To: c.To.Point, FromRevision: c.Old, ToRevision: c.New})
	if err != nil {
		return err
	}
	return emit(a, changes, func() {
		if len(changes) == 0 {
			hint("No differences.")
		}
		for _, change := range changes {
			say(fmt.Sprintf("%s/%s, revision %d to %d", change.Category, change.ID, change.FromRevision, change.ToRevision))
			printDifferences(change.Fields)
		}
	})
}

func printDifferences(fields []events.Difference) {
	for _, d := range fields {
		say("  " + d.Field)
		printValue("-", d.Old)
		printValue("+", d.New)
	}
}

// printValue prints a text as it reads, and anything else as JSON.
func printValue(sign string, value json.RawMessage) {
	if jsondoc.IsNull(value) {
		return
	}
	var text string
	_ = json.Unmarshal(value, &text)
	for line := range strings.SplitSeq(cmp.Or(text, string(value)), "\n") {
		say("    " + sign + " " + line)
	}
}
