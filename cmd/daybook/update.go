package main

import (
	"os"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
)

type updateCmd struct {
	ID         string   `arg:"" help:"The memory."`
	File       string   `arg:"" optional:"" help:"A partial JSON record, or - for standard input."`
	Cues       []string `name:"cue" sep:"none" placeholder:"TEXT" help:"A request during which it should be recalled. Repeat the flag for more. They replace its cues."`
	IfRevision *int     `placeholder:"N" help:"Fail unless the memory is still at revision N."`
	Reason     string   `placeholder:"TEXT" help:"Why, for the audit trail."`
}

func (updateCmd) Help() string {
	return "Fields that are left out stay as they are, also within content, and null clears one. Tags are added to those it has.\n\n" + examples(
		`update use-postgres <<< '{"content": {"status": "deprecated"}}'`,
		`update use-postgres changes.json --if-revision 3 --reason "Moved to 17"`,
		`update use-postgres --cue "add a table for invoices" --cue "could we store this in Mongo?"`,
	)
}

func (c *updateCmd) Run(a *app) error {
	patch, err := c.patch()
	if err != nil {
		return err
	}
	request := api.UpdateRequest{Caller: a.caller(c.Reason), ID: c.ID, Patch: patch, Cues: c.Cues, IfRevision: c.IfRevision}
	result, err := call(a, api.Update, request)
	return written(a, "update "+c.ID, result, err)
}

// patch reads the partial record. Cues need none, so with them it is read only if one is named or piped in.
func (c *updateCmd) patch() ([]byte, error) {
	const noChange = "{}"
	optional := len(c.Cues) > 0 && c.File == ""
	if optional && terminal.IsTerminal(os.Stdin) {
		return []byte(noChange), nil
	}
	patch, err := readRecord(c.File)
	if optional && len(patch) == 0 {
		patch = []byte(noChange)
	}
	return patch, err
}
