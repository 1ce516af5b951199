package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"daybook/events"
	"daybook/internal/api"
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

type searchArgs struct {
	Query    string          `json:"query" jsonschema:"Words to look for, in any language."`
	Category events.Category `json:"category,omitempty"`
	Status   status          `json:"status,omitempty" jsonschema:"The default is active."`
	Limit    limit           `json:"limit,omitempty" jsonschema:"At most 50. The default is 10."`
}

type searchResult struct {
	Note    string             `json:"note"`
	Results []api.SearchResult `json:"results"`
}

func search(ctx context.Context, c *call, args searchArgs) (result searchResult, err error) {
	request := api.SearchRequest{Query: args.Query}
	request.Limit, err = args.Limit.value()
	if err != nil {
		return result, err
	}
	if args.Category != "" {
		request.Among.Category, err = parseCategory(args.Category)
		if err != nil {
			return result, err
		}
	}
	switch wanted := cmp.Or(events.Status(args.Status), events.StatusActive); wanted {
	case events.StatusActive, events.StatusRetired, events.StatusArchived:
		request.Among.Status = wanted
	case statusAll:
	default:
		return result, errors.New("status should be one of active, retired, archived, all")
	}
	found, err := ask(ctx, c, api.Search, request)
	return searchResult{dataNote, append([]api.SearchResult{}, found...)}, err
}

func parseCategory(name events.Category) (events.Category, error) {
	category, err := events.ParseCategory(string(name))
	if err != nil {
		return "", fmt.Errorf("category %w", err)
	}
	return category, nil
}

type getArgs struct {
	ID string `json:"id" jsonschema:"The memory's id, or category/id."`
}

type getResult struct {
	Note string `json:"note"`
	api.Shown
}

func get(ctx context.Context, c *call, args getArgs) (getResult, error) {
	shown, err := ask(ctx, c, api.Show, api.ShowRequest{ID: args.ID})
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
