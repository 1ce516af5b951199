package ui

import (
	"context"
	"path/filepath"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude"
	"daybook/internal/lib/clock"
)

// viewer answers the calls that need more than relaying.
type viewer struct{ client.Client }

// about is what the page has to know before it shows anything.
type about struct {
	Project    string            `json:"project"`
	Actor      events.Actor      `json:"actor"`
	Seq        uint64            `json:"seq"`
	Categories []events.Category `json:"categories"`
	Types      []events.Type     `json:"types"`
}

func (v viewer) about(ctx context.Context, _ api.None) (about, error) {
	head, err := client.Call(ctx, v.Client, api.Head, api.HeadRequest{})
	return about{
		Project: filepath.Base(v.Project.Root), Actor: api.NewCaller(v.Project, claude.Identity()).Actor,
		Categories: events.Categories(), Types: events.Types(), Seq: head.Seq,
	}, err
}

type browseRequest struct {
	api.BrowseRequest
	At string `json:"at"` // as the user typed it
}

func (v viewer) browse(ctx context.Context, r browseRequest) (page api.Browsed, err error) {
	r.BrowseRequest.At, err = parsePoint(r.At)
	if err != nil {
		return page, err
	}
	return client.Call(ctx, v.Client, api.Browse, r.BrowseRequest)
}

type showRequest struct {
	ID string `json:"id"`
	At string `json:"at"`
}

func (v viewer) show(ctx context.Context, r showRequest) (api.Shown, error) {
	switch at, err := parsePoint(r.At); {
	case err != nil:
		return api.Shown{}, err
	case at == api.Point{}:
		return client.Call(ctx, v.Client, api.Show, api.ShowRequest{ID: r.ID})
	default:
		return client.Call(ctx, v.Client, api.ShowAt, api.ShowAtRequest{ID: r.ID, At: at})
	}
}

func (v viewer) doubts(ctx context.Context, _ api.None) (api.LintResult, error) {
	return client.Call(ctx, v.Client, api.Lint, api.LintRequest{Worktree: v.Project.Worktree})
}

func parsePoint(text string) (api.Point, error) {
	return api.ParsePoint(strings.TrimSpace(text), clock.Now(), api.EndOfDay)
}
