package ui

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/project"
)

// calls lists all that the page can ask for. The service's other operations are out of its reach.
//
// Only "wake" and the changes start a service, and the page sends those when a person does something. So a tab
// that is merely open leaves a stopped service stopped.
func calls(p project.Project) *http.ServeMux {
	starting, c := client.Client{Project: p}, client.Client{Project: p, Passive: true}
	mux, v := http.NewServeMux(), viewer{c}
	handle(mux, "about", v.about)
	handle(mux, "wake", relay(starting, api.Head))
	handle(mux, "head", relay(c, api.Head))
	handle(mux, "browse", v.browse)
	handle(mux, "show", v.show)
	handle(mux, "staleness", v.staleness)
	handle(mux, "revisions", relay(c, api.Revisions))
	handle(mux, "why", relay(c, api.Why))
	handle(mux, "timeline", relay(c, api.Timeline))
	handle(mux, "entry", relay(c, api.Entry))
	handle(mux, "agents", relay(c, api.Agents))
	handle(mux, "report", relay(c, api.Health))
	handle(mux, "review", relay(c, api.Review))
	handle(mux, "doubts", v.doubts)
	handle(mux, "preview", v.preview)
	handle(mux, "create", asUser(starting, api.Save, action.create))
	handle(mux, "edit", asUser(starting, api.Update, action.edit))
	handle(mux, "move", asUser(starting, api.Move, action.move))
	handle(mux, "supersede", asUser(starting, api.Supersede, action.supersede))
	handle(mux, "confirm", asUser(starting, api.Confirm, action.confirm))
	handle(mux, "keep", asUser(starting, api.KeepBoth, action.keepBoth))
	handle(mux, "undo", asUser(starting, api.Undo, action.undo))
	handle(mux, "settle", asUser(starting, api.ResolveReview, action.settle))
	return mux
}

// A call answers one request of the page. Its error is shown to the user as it is.
type call[Request, Result any] func(context.Context, Request) (Result, error)

func handle[Request, Result any](mux *http.ServeMux, name string, f call[Request, Result]) {
	const maxRequest = 2 * events.MaxRecordBytes
	mux.HandleFunc("POST /call/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, events.ErrTooLarge.Error(), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil { // The page takes its requests from its address.
			http.Error(w, "Something in this address is not what the page expects.", http.StatusBadRequest)
			return
		}
		result, err := f(r.Context(), request)
		switch {
		case errors.Is(err, client.ErrNotRunning):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(result) // fails only if the page has gone
		}
	})
}

// relay passes a request on as it is, so it is only for operations that name no caller.
func relay[Request, Result any](c client.Client, op rpc.Op[Request, Result]) call[Request, Result] {
	return func(ctx context.Context, r Request) (Result, error) { return client.Call(ctx, c, op, r) }
}
