package main

import (
	"errors"
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/plain"
)

type searchCmd struct {
	Query []string `arg:"" help:"Words to look for, in any language."`
	Among
	Limit int `short:"n" default:"10" help:"At most this many results."`
}

func (searchCmd) Help() string {
	return examples(`search connection pool`, `search --status all -c decision postgres`)
}

func (c *searchCmd) Run(a *app) error {
	if c.Limit < 1 {
		return errors.New("--limit should be at least 1")
	}
	results, err := call(a, api.Search, api.SearchRequest{Among: c.selection(), Query: strings.Join(c.Query, " "), Limit: c.Limit})
	if err != nil {
		return err
	}
	return emit(a, results, func() {
		if len(results) == 0 {
			hint("No memory matches.")
		}
		for _, r := range results {
			name := fmt.Sprintf("%s/%s", r.Category, r.ID)
			if r.Status != events.StatusActive {
				name += " (" + string(r.Status) + ")"
			}
			say(fmt.Sprintf("%6.2f  %s\n        %s", r.Score, name, plain.Line(r.Title)))
			if snippet := plain.Line(r.Snippet); snippet != "" && strings.TrimRight(snippet, ".") != r.Title {
				say("        " + snippet)
			}
		}
	})
}
