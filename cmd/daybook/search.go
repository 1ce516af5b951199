package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type searchCmd struct {
	Query []string `arg:"" help:"What to look for, in your own words."`
	Filters
	Limit   int  `short:"n" default:"10" help:"At most this many results."`
	Explain bool `help:"Show how each score came about, and what recall would do with the query as a prompt."`
}

func (searchCmd) Help() string {
	return examples(`search connection pool`, `search --status all -c decision postgres`, `search --since "last tuesday" --until "last tuesday" migration`,
		`search --explain why is the deploy stuck`)
}

func (c *searchCmd) Run(a *app) error {
	if c.Limit < 1 {
		return errors.New("--limit should be at least 1")
	}
	among, err := c.selection()
	if err != nil {
		return err
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	request := api.SearchRequest{Among: among, Query: strings.Join(c.Query, " "), Limit: c.Limit, Folder: p.Folder()}
	request.Branch, _ = p.Head()
	if c.Explain {
		return explain(a, request)
	}
	results, err := call(a, api.Search, request)
	if err != nil {
		return err
	}
	return emit(a, results, func() {
		if len(results) == 0 {
			hint("No memory matches.")
		}
		for _, r := range results {
			printResult(r)
		}
	})
}

const resultIndent = "        "

func printResult(r api.SearchResult) {
	name := fmt.Sprintf("%s/%s", r.Category, r.ID)
	if r.Status != events.StatusActive {
		name += " (" + string(r.Status) + ")"
	}
	if r.Lapsed != "" {
		name += " (" + r.Lapsed + ")"
	}
	if r.Unmerged != "" {
		name += " (saved on branch " + r.Unmerged + ", not merged)"
	}
	if r.Category == events.CategorySessionSummary {
		name += ", " + inLocalZone(r.Created, "Mon "+time.DateOnly)
	}
	say(fmt.Sprintf("%6.2f  %s\n%s%s", r.Score, name, resultIndent, plain.Line(r.Title)))
	if snippet := plain.Line(r.Snippet); snippet != "" && strings.TrimRight(snippet, ".") != r.Title {
		say(resultIndent + snippet)
	}
	for _, link := range describeLinks(r.Supersedes...) {
		say(resultIndent + "replaced " + link)
	}
}

func explain(a *app, request api.SearchRequest) error {
	ex, err := call(a, api.Explain, request)
	if err != nil {
		return err
	}
	verdict := "stay silent"
	if ex.Gate.Open {
		verdict = "speak"
	}
	verdict = fmt.Sprintf("Recall would %s: %s (fit %.2f, needs %.2f).", verdict, ex.Gate.Reason, ex.Gate.Value, ex.Gate.Threshold)
	if a.json && len(ex.Results) == 0 { // an empty array has no place for it
		hint(verdict)
	}
	return emit(a, ex.Results, func() {
		if ex.Corrected != "" {
			say("Read as: " + plain.Line(ex.Corrected))
		}
		if ex.NoMeaning != "" {
			say("Meaning is left out: " + ex.NoMeaning + ".")
		}
		if ex.Passage != "" {
			say("Passage: " + plain.Line(ex.Passage))
		}
		var words []string
		for _, t := range ex.Terms {
			words = append(words, fmt.Sprintf("%s (in %d)", t.Term, t.Documents))
		}
		say("Words: " + cmp.Or(strings.Join(words, ", "), "none") + "\n" + verdict)
		for _, r := range ex.Results {
			say("")
			printResult(r.SearchResult)
			fate := "not recalled"
			if r.Recalled {
				fate = "recalled"
			}
			say(resultIndent + fate + "; score from " + describeScore(r))
		}
	})
}

func describeScore(r api.ExplainedResult) string {
	var words []string
	for _, m := range r.Matches {
		if m.Term != api.MeaningTerm {
			words = append(words, fmt.Sprintf("%s %.2f", m.Term, m.Score))
		}
	}
	text := fmt.Sprintf("words %.2f", r.Words)
	if len(words) > 0 {
		text += " (" + strings.Join(words, " + ") + ")"
	}
	if r.Meaning != 0 {
		text += fmt.Sprintf(" and meaning %.2f", r.Meaning)
	}
	return text
}
