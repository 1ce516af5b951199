package main

import "daybook/internal/api"

type updateCmd struct {
	ID         string `arg:"" help:"The memory."`
	File       string `arg:"" optional:"" help:"A partial JSON record, or - for standard input."`
	IfRevision *int   `placeholder:"N" help:"Fail unless the memory is still at revision N."`
	Reason     string `placeholder:"TEXT" help:"Why, for the audit trail."`
}

func (updateCmd) Help() string {
	return "Fields that are left out stay as they are, also within content, and null clears one. Tags are added to those it has.\n\n" + examples(
		`update use-postgres <<< '{"content": {"status": "deprecated"}}'`,
		`update use-postgres changes.json --if-revision 3 --reason "Moved to 17"`,
	)
}

func (c *updateCmd) Run(a *app) error {
	patch, err := readRecord(c.File)
	if err != nil {
		return err
	}
	result, err := call(a, api.Update, api.UpdateRequest{Caller: a.caller(c.Reason), ID: c.ID, Patch: patch, IfRevision: c.IfRevision})
	return written(a, "update "+c.ID, result, err)
}
