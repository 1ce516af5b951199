package ui

import (
	"context"
	"strings"
	"time"
	_ "time/tzdata" // The browser may be in a zone that this machine has no file for.

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/related"
)

// viewer answers the calls that need more than relaying.
type viewer struct{ client.Client }

// A typedPoint is a place in the journal as the user typed it.
type typedPoint struct {
	At   string `json:"at"`
	Zone string `json:"zone"` // the browser's, such as Asia/Tokyo
}

func (p typedPoint) parse() (api.Point, error) {
	now := clock.Now()
	if zone, err := time.LoadLocation(p.Zone); err == nil {
		now = now.In(zone)
	}
	return api.ParsePoint(strings.TrimSpace(p.At), now, api.EndOfDay)
}

type browseRequest struct {
	typedPoint
	Among  api.Selection `json:"among"`
	Tag    string        `json:"tag"`
	Query  string        `json:"query"`
	Offset uint          `json:"offset"`
}

func (v viewer) browse(ctx context.Context, r browseRequest) (api.Browsed, error) {
	at, err := r.parse()
	if err != nil {
		return api.Browsed{}, err
	}
	return client.Call(ctx, v.Client, api.Browse, api.BrowseRequest{Among: r.Among, Tag: r.Tag, Query: r.Query, At: at, Offset: r.Offset})
}

type showRequest struct {
	typedPoint
	ID string `json:"id"`
}

func (v viewer) show(ctx context.Context, r showRequest) (api.Shown, error) {
	switch at, err := r.parse(); {
	case err != nil:
		return api.Shown{}, err
	case at == api.Point{}:
		return client.Call(ctx, v.Client, api.Show, api.ShowRequest{ID: r.ID})
	default:
		return client.Call(ctx, v.Client, api.ShowAt, api.ShowAtRequest{ID: r.ID, At: at})
	}
}

func (v viewer) staleness(ctx context.Context, r api.ShowRequest) ([]related.Change, error) {
	return client.Call(ctx, v.Client, api.Staleness, api.StalenessRequest{ID: r.ID, Worktree: v.Project.Worktree})
}

func (v viewer) doubts(ctx context.Context, _ api.None) (api.LintResult, error) {
	return client.Call(ctx, v.Client, api.Lint, api.LintRequest{Worktree: v.Project.Worktree})
}
