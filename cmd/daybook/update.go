package main

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
)

type updateCmd struct {
	ID         string   `arg:"" help:"The memory."`
	Input      []string `arg:"" optional:"" name:"file|text" help:"The sentence that it is to say instead. Or a partial JSON record, its file, or - for standard input."`
	Cues       []string `name:"cue" sep:"none" placeholder:"TEXT" help:"A request during which it should be recalled. Repeat the flag for more. They replace its cues."`
	IfRevision *int     `placeholder:"N" help:"Fail unless the memory is still at revision N."`
	Reason     string   `placeholder:"TEXT" help:"Why, for the audit trail."`
}

func (updateCmd) Help() string {
	return "A sentence replaces the title and the main field, such as a decision's text or a runbook's steps. " +
		"Fields that a record leaves out stay as they are, also within content, and null clears one. Tags are added to those it has.\n\n" + examples(
		`update use-postgres "Use PostgreSQL 17 because we need MERGE"`,
		`update use-postgres <<< '{"content": {"status": "deprecated"}}'`,
		`update use-postgres changes.json --if-revision 3 --reason "Moved to 17"`,
		`update use-postgres --cue "add a table for invoices" --cue "could we store this in Mongo?"`,
	)
}

// noChange is the partial record that changes nothing.
const noChange = "{}"

func (c *updateCmd) Run(a *app) (err error) {
	request := api.UpdateRequest{Caller: a.caller(c.Reason), ID: c.ID, Cues: c.Cues, IfRevision: c.IfRevision}
	switch input := strings.Join(c.Input, " "); {
	case strings.HasPrefix(input, "{"):
		request.Patch = []byte(input)
	case isSentence(input):
		request.Sentence, request.Patch = input, []byte(noChange)
	default:
		request.Patch, err = c.readPatch(input)
		if err != nil {
			return err
		}
	}
	result, err := call(a, api.Update, request)
	return written(a, "update "+c.ID, result, err)
}

// isSentence tells a sentence from a file. One word is taken for a file, so that a mistyped name changes no memory,
// unless it is in a script that is written without spaces.
func isSentence(input string) bool {
	if _, err := os.Stat(input); err == nil {
		return false
	}
	unspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }
	return strings.Contains(input, " ") || strings.ContainsFunc(input, unspaced) && !strings.EqualFold(filepath.Ext(input), ".json")
}

// readPatch reads the partial record. Cues need none, so with them it is read only if one is named or piped in.
func (c *updateCmd) readPatch(file string) ([]byte, error) {
	optional := len(c.Cues) > 0 && file == ""
	if optional && terminal.IsTerminal(os.Stdin) {
		return []byte(noChange), nil
	}
	patch, err := readRecord(file)
	if optional && len(patch) == 0 {
		patch = []byte(noChange)
	}
	return patch, err
}
