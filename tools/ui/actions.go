package ui

import (
	"context"
	"encoding/json"
	"errors"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/host/dialects"
)

var errAgent = errors.New(`an agent started this viewer, so it only reads; run "daybook ui" in a terminal of your own`)

// An action is the page's request for a change. Each kind of change reads its own fields. The page cannot
// choose the actor.
type action struct {
	Type     events.Type     `json:"type"` // the event that is wanted
	ID       string          `json:"id"`
	Other    string          `json:"other"`    // the memory that ID supersedes, or is kept beside
	Revision *int            `json:"revision"` // that the user was looking at
	Record   json.RawMessage `json:"record"`   // a new one, or the fields that an edit changes
	Force    bool            `json:"force"`
	Seq      uint64          `json:"seq"`
	Session  string          `json:"session"`
	Accept   bool            `json:"accept"`
	Reason   string          `json:"reason"`
}

// asUser makes a change in the name of the person who started the viewer. It refuses if an agent started it:
// the agent then knows the address too, so a request could come from either.
func asUser[Request, Result any](c client.Client, op rpc.Op[Request, Result], request func(action, api.Caller) Request) call[action, Result] {
	return func(ctx context.Context, a action) (result Result, err error) {
		caller := api.NewCaller(c.Project, dialects.Identity())
		if caller.Actor.Kind != events.ActorUser {
			return result, errAgent
		}
		caller.Reason = a.Reason
		return client.Call(ctx, c, op, request(a, caller))
	}
}

func (a action) create(caller api.Caller) api.SaveRequest {
	return api.SaveRequest{Caller: caller, Record: a.Record, Force: a.Force, Supersedes: a.Other}
}

func (a action) edit(caller api.Caller) api.UpdateRequest {
	return api.UpdateRequest{Caller: caller, ID: a.ID, Patch: a.Record, Exact: true, IfRevision: a.Revision}
}

func (a action) move(caller api.Caller) api.MoveRequest {
	return api.MoveRequest{Caller: caller, ID: a.ID, Type: a.Type, IfRevision: a.Revision}
}

func (a action) supersede(caller api.Caller) api.SupersedeRequest {
	return api.SupersedeRequest{Caller: caller, Old: a.Other, New: a.ID, IfRevision: a.Revision}
}

func (a action) confirm(caller api.Caller) api.ConfirmRequest {
	return api.ConfirmRequest{Caller: caller, ID: a.ID, IfRevision: a.Revision}
}

func (a action) keepBoth(caller api.Caller) api.KeepBothRequest {
	return api.KeepBothRequest{Caller: caller, IDs: [2]string{a.ID, a.Other}}
}

func (a action) undo(caller api.Caller) api.UndoRequest {
	return api.UndoRequest{Caller: caller, Seq: a.Seq, Session: a.Session}
}

func (a action) settle(caller api.Caller) api.ResolveReviewRequest {
	return api.ResolveReviewRequest{Caller: caller, Seq: a.Seq, Accept: a.Accept}
}

type previewRequest struct {
	action
	Name string `json:"name"` // of the call that would make the change
}

// preview says what a change would do if a person made it. It writes nothing, so anyone may ask.
func (v viewer) preview(ctx context.Context, r previewRequest) ([]api.Effect, error) {
	caller := api.Caller{Actor: events.Actor{Kind: events.ActorUser}, Worktree: v.Project.Worktree}.Again()
	var request api.EffectsRequest
	switch r.Name {
	case "create":
		request.Save = new(r.create(caller))
	case "edit":
		request.Edit = new(r.edit(caller))
	case "supersede":
		request.Supersede = new(r.supersede(caller))
	case "confirm":
		request.Confirm = new(r.confirm(caller))
	case "keep":
		request.KeepBoth = new(r.keepBoth(caller))
	case "move":
		request.Move = new(r.move(caller))
	case "undo":
		request.Undo = new(r.undo(caller))
	case "settle":
		request.Accept = new(r.settle(caller))
	}
	return client.Call(ctx, v.Client, api.Effects, request)
}
