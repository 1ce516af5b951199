package ui

import (
	"context"
	"errors"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude"
)

var errAgent = errors.New(`an agent started this viewer, so it only reads; run "daybook ui" in a terminal of your own`)

// An action is the page's request for a change. Each kind of change reads its own fields. The page cannot
// choose the actor.
type action struct {
	Type     events.Type `json:"type"` // the event that is wanted
	ID       string      `json:"id"`
	Revision *int        `json:"revision"` // that the user was looking at
	Seq      uint64      `json:"seq"`
	Session  string      `json:"session"`
	Accept   bool        `json:"accept"`
	Reason   string      `json:"reason"`
}

// asUser makes a change in the name of the person who started the viewer. It refuses if an agent started it:
// the agent then knows the address too, so a request could come from either.
func asUser[Result any](c client.Client, act func(context.Context, client.Client, api.Caller, action) (Result, error)) call[action, Result] {
	return func(ctx context.Context, a action) (result Result, err error) {
		caller := api.NewCaller(c.Project, claude.Identity())
		if caller.Actor.Kind != events.ActorUser {
			return result, errAgent
		}
		caller.Reason = a.Reason
		return act(ctx, c, caller, a)
	}
}

func move(ctx context.Context, c client.Client, caller api.Caller, a action) (api.Written, error) {
	return client.Call(ctx, c, api.Move, api.MoveRequest{Caller: caller, ID: a.ID, Type: a.Type, IfRevision: a.Revision})
}

func undo(ctx context.Context, c client.Client, caller api.Caller, a action) (api.Undone, error) {
	return client.Call(ctx, c, api.Undo, api.UndoRequest{Caller: caller, Seq: a.Seq, Session: a.Session})
}

func resolveReview(ctx context.Context, c client.Client, caller api.Caller, a action) (api.Written, error) {
	return client.Call(ctx, c, api.ResolveReview, api.ResolveReviewRequest{Caller: caller, Seq: a.Seq, Accept: a.Accept})
}
