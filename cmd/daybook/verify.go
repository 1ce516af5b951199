package main

import (
	"errors"
	"fmt"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type verifyCmd struct {
	Head    string `placeholder:"HASH" help:"Also check that the journal once had this head, kept elsewhere."`
	Repair  bool   `help:"Repair each copy from the other, and rewrite the files."`
	Salvage bool   `help:"Like --repair, but give up the events that neither copy has intact, and record the gap."`
}

func (verifyCmd) Help() string {
	return "Checks every event of the stream and of its continuous backup, and the files against a fresh replay.\n\n" +
		examples(`verify`, `verify --repair`, `verify --head "$(cat ~/project.head)"`)
}

func (c *verifyCmd) Run(a *app) error {
	v, err := call(a, api.Verify, api.VerifyRequest{Caller: a.caller(""), Head: c.Head, Repair: c.Repair, Salvage: c.Salvage})
	if err != nil {
		return err
	}
	if err := emit(a, v, func() { printVerified(v) }); err != nil {
		return err
	}
	switch err := damage(v); {
	case v.OK || err != nil:
		return err
	case c.Head != "" && v.HeadSeq == nil:
		return errors.New("the journal never had that head: its history was changed or cut short, or the hash is another journal's")
	}
	return fmt.Errorf(`drift in %s; "daybook verify --repair" rewrites the views`, plain.Count(len(v.Drift), "place", "places"))
}

// damage returns what is wrong with the journal itself, if anything is.
func damage(v api.Verified) error {
	switch {
	case v.ReadOnly != "":
		return errors.New(v.ReadOnly)
	case len(v.Faults) > 0:
		return errors.New(`the journal is damaged; "daybook verify --repair" fixes it`)
	}
	return nil
}

func printVerified(v api.Verified) {
	if v.Repaired != "" {
		say("repaired: " + v.Repaired)
	}
	for _, f := range v.Faults {
		if f.Events == 0 {
			say(f.Copy + ": " + f.Problem)
		} else {
			say(fmt.Sprintf("%s: event %d: %s (%s in all)", f.Copy, f.Seq, f.Problem, plain.Count(f.Events, "bad event", "bad events")))
		}
	}
	printProblems(v.Drift)
	if v.OK {
		say("ok: " + plain.Count(int(v.Seq), "event", "events") + " in the stream and the backup, and the files match")
	}
	if v.HeadSeq != nil {
		say(fmt.Sprintf("the given head is that of event %d", *v.HeadSeq))
	}
	if v.ReadOnly == "" {
		say("head " + v.Head)
	}
}
