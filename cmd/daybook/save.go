package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/jsondoc"
)

type saveCmd struct {
	Input    []string     `arg:"" optional:"" name:"file|text" help:"A JSON record's file, or - for standard input. With --category, the sentence to save."`
	Category categoryFlag `short:"c" placeholder:"CATEGORY" help:"${categories}."`
	Tags     []string     `short:"t" placeholder:"TAG" help:"Tags to add."`
	Files    []string     `sep:"none" placeholder:"PATH" help:"Files, folders or globs that it is about, with commas between them. Put a glob in quotes."`
	Strength string       `help:"Of a preference: strong, default or soft."`
	Severity string       `help:"Of a constraint: high, medium or low."`
	Cues     []string     `name:"cue" sep:"none" placeholder:"TEXT" help:"A request during which it should be recalled. Repeat the flag for more."`
	Force    bool         `help:"Save it even if it matches a retired or archived memory."`

	Supersedes string `placeholder:"ID" help:"Retire this memory, which the new one replaces."`
}

func (saveCmd) Help() string {
	return `A record needs a category, a title and that category's content; "daybook show ID --json" prints one.` + "\n\n" + examples(
		`save -c decision "Use PostgreSQL because we need transactions"`,
		`save -c constraint -t api,limits "The carrier API allows 120 requests a minute"`,
		`save -c preference "Run gofmt first" --cue "commit this" --cue "open a pull request"`,
		`save -c preference --strength strong --files 'web/**/*.tsx' "Use function components"`,
		`save -c decision "Carriers push events to us" --supersedes poll-carriers`,
		`save record.json`,
	)
}

func (c *saveCmd) Run(a *app) error {
	r := api.SaveRequest{Caller: a.caller(""), Category: events.Category(c.Category), Tags: c.Tags, Cues: c.Cues, Force: c.Force}
	r.Strength, r.Severity, r.Supersedes = c.Strength, c.Severity, c.Supersedes
	files, err := a.relatedFiles(c.Files)
	if err != nil {
		return err
	}
	r.Files = files
	input := strings.Join(c.Input, " ")
	switch {
	case len(input) > events.MaxRecordBytes:
		return events.ErrTooLarge
	case c.Category != "" && !namesRecord(input):
		r.Sentence = input
	default:
		r.Record, err = readRecord(input)
		if c.Category == "" && isNoFile(err) {
			return fmt.Errorf("%w; to save a sentence, give its category with -c", err)
		} else if err != nil {
			return err
		}
		unwrapShown(&r)
	}
	result, err := call(a, api.Save, r)
	return written(a, "save", result, err)
}

// unwrapShown takes the record and the cues out of the input, if that is what "show --json" prints.
func unwrapShown(r *api.SaveRequest) {
	var shown struct {
		Record json.RawMessage
		Cues   []string
	}
	text, _ := jsondoc.Text(r.Record) // the service says what is wrong with any other input
	if json.Unmarshal(text, &shown) == nil && shown.Record != nil {
		r.Record, r.Cues = shown.Record, append(shown.Cues, r.Cues...)
	}
}

// namesRecord tells a file or standard input from a sentence, which may itself end in a file's name.
func namesRecord(input string) bool {
	if !strings.EqualFold(filepath.Ext(input), ".json") {
		return input == "" || input == "-"
	}
	_, err := os.Stat(input)
	return err == nil || !strings.Contains(input, " ")
}

func isNoFile(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG)
}

// written reports the outcome of a write. what names the command in errors.
func written(a *app, what string, w api.Written, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	if len(w.Redacted) > 0 {
		a.warn("a secret was redacted before anything was stored: " + strings.Join(w.Redacted, ", "))
	}
	err = emit(a, w, func() {
		switch w.Status {
		case api.StatusRejected:
		case api.StatusPending:
			say(advice(`pending: the journal has it, and "daybook wait" returns once it is filed`))
		case api.StatusHeld:
			say(advice(`held: nothing changes until a person accepts it in "daybook review"`))
		default:
			say(fmt.Sprintf("%s %s/%s (revision %d)", strings.ReplaceAll(w.Status, "_", " "), w.Category, w.ID, w.Revision))
		}
		if len(w.Similar) > 0 {
			say("similar: " + strings.Join(w.Similar, ", "))
		}
		printConsequences(w)
	})
	if w.Status == api.StatusRejected {
		return fmt.Errorf("%s: rejected: %s", what, w.Reason)
	}
	return err
}
