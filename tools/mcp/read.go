package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/projections/audit"
)

const defaultLimit, maxLimit = 10, 50

// A limit is how many results are wanted. Zero stands for the default.
type limit int

func (n limit) value() (int, error) {
	if n < 0 || n > maxLimit {
		return 0, fmt.Errorf("limit should be from 1 to %d", maxLimit)
	}
	return cmp.Or(int(n), defaultLimit), nil
}

// filters are the arguments that choose memories.
type filters struct {
	Category events.Category `json:"category,omitempty"`
	Status   status          `json:"status,omitempty" jsonschema:"The default is active."`
	Tags     []string        `json:"tags,omitempty" jsonschema:"Only memories with all of these."`
	Since    string          `json:"since,omitempty" jsonschema:"Only those saved or changed from then on: a date, today, yesterday, a weekday, or an age such as 2d. Old session summaries then count too."`
	Until    string          `json:"until,omitempty" jsonschema:"Only those saved or changed up to then, that day included."`
	Sessions bool            `json:"sessions,omitempty" jsonschema:"Only session summaries, the old ones too."`
	Limit    limit           `json:"limit,omitempty" jsonschema:"At most 50. The default is 10."`
}

func (f filters) parse() (among api.Selection, n int, err error) {
	if f.Category != "" {
		f.Category, err = parseCategory(f.Category)
		if err != nil {
			return among, 0, err
		}
	}
	among, err = api.Filters{
		Status: string(f.Status), Category: f.Category, Tags: f.Tags, Since: f.Since, Until: f.Until, Sessions: f.Sessions,
	}.Selection(clock.Now())
	if err != nil {
		return among, 0, err
	}
	n, err = f.Limit.value()
	return among, n, err
}

type searchArgs struct {
	Query string `json:"query" jsonschema:"Words to look for, in any language."`
	filters
}

type searchResult struct {
	Note    string             `json:"note"`
	Results []api.SearchResult `json:"results"`
}

func search(ctx context.Context, c *call, args searchArgs) (searchResult, error) {
	among, n, err := args.parse()
	if err != nil {
		return searchResult{}, err
	}
	branch, _ := c.project.Head()
	found, err := ask(ctx, c, api.Search, api.SearchRequest{Among: among, Query: args.Query, Limit: n, Folder: c.project.Folder(), Branch: branch})
	return searchResult{dataNote, append([]api.SearchResult{}, found...)}, err
}

type listed struct {
	ID        string          `json:"id"`
	Category  events.Category `json:"category"`
	Title     string          `json:"title"`
	Status    events.Status   `json:"status"`
	CreatedAt string          `json:"created_at"`
	UpdatedAt string          `json:"updated_at"`
}

type listResult struct {
	Note     string   `json:"note"`
	Memories []listed `json:"memories"`
	Earlier  int      `json:"earlier,omitempty"` // how many the limit left out
}

func list(ctx context.Context, c *call, args filters) (listResult, error) {
	among, n, err := args.parse()
	if err != nil {
		return listResult{}, err
	}
	records, err := ask(ctx, c, api.List, among)
	slices.SortStableFunc(records, func(a, b *events.Record) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
	result := listResult{Note: dataNote, Memories: []listed{}, Earlier: max(0, len(records)-n)}
	for _, r := range records[:len(records)-result.Earlier] {
		result.Memories = append(result.Memories, listed{r.ID, r.Category, r.Title, r.Status, r.CreatedAt, r.UpdatedAt})
	}
	return result, err
}

func parseCategory(name events.Category) (events.Category, error) {
	category, err := events.ParseCategory(string(name))
	if err != nil {
		return "", fmt.Errorf("category %w", err)
	}
	return category, nil
}

type getArgs struct {
	ID string `json:"id" jsonschema:"The memory's id, its first words, or category/id."`
}

type getResult struct {
	Note string `json:"note"`
	api.Shown
}

func get(ctx context.Context, c *call, args getArgs) (getResult, error) {
	branch, _ := c.project.Head()
	shown, err := ask(ctx, c, api.Show, api.ShowRequest{ID: args.ID, Branch: &branch})
	if err == nil {
		shown.Record.Changes = nil // up to 50 lines that history gives to whoever wants them
	}
	return getResult{dataNote, shown}, err
}

type historyArgs struct {
	getArgs
	Limit limit `json:"limit,omitempty" jsonschema:"How many of the latest events. At most 50. The default is 10."`
}

type historyResult struct {
	Note    string       `json:"note"`
	Events  []audit.Line `json:"events"`            // oldest first
	Earlier int          `json:"earlier,omitempty"` // how many the limit left out
}

func history(ctx context.Context, c *call, args historyArgs) (historyResult, error) {
	if args.ID == "" { // which would ask for every memory's
		return historyResult{}, errors.New("id should not be empty")
	}
	return latestEvents(ctx, c, args.Limit, api.AuditRequest{ID: args.ID})
}

func latestEvents(ctx context.Context, c *call, wanted limit, request api.AuditRequest) (historyResult, error) {
	result := historyResult{Note: dataNote, Events: []audit.Line{}}
	n, err := wanted.value()
	if err != nil {
		return result, err
	}
	for page := (api.AuditPage{}); !page.Done; request.From = page.Next {
		if page, err = ask(ctx, c, api.Audit, request); err != nil {
			return result, err
		}
		result.Events = append(result.Events, page.Lines...)
		extra := max(0, len(result.Events)-n)
		result.Events, result.Earlier = result.Events[extra:], result.Earlier+extra
	}
	return result, nil
}
