package ui

import (
	"context"
	"encoding/json"
	"net/http"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
)

// calls lists all that the page can ask for. The service's other operations are out of its reach.
func calls(c client.Client) *http.ServeMux {
	mux, v := http.NewServeMux(), viewer{c}
	handle(mux, "about", v.about)
	handle(mux, "browse", v.browse)
	handle(mux, "show", v.show)
	handle(mux, "revisions", relay(c, api.Revisions))
	handle(mux, "why", relay(c, api.Why))
	handle(mux, "timeline", relay(c, api.Timeline))
	handle(mux, "entry", relay(c, api.Entry))
	handle(mux, "head", relay(c, api.Head))
	handle(mux, "agents", relay(c, api.Agents))
	handle(mux, "report", relay(c, api.Health))
	handle(mux, "review", relay(c, api.Review))
	handle(mux, "doubts", v.doubts)
	handle(mux, "move", asUser(c, move))
	handle(mux, "undo", asUser(c, undo))
	handle(mux, "settle", asUser(c, resolveReview))
	return mux
}

// A call answers one request of the page. Its error is shown to the user as it is.
type call[Request, Result any] func(context.Context, Request) (Result, error)

func handle[Request, Result any](mux *http.ServeMux, name string, f call[Request, Result]) {
	const maxRequest = 64 << 10
	mux.HandleFunc("POST /call/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			http.Error(w, "bad request: "+err.Error(), http.StatusBadRequest)
			return
		}
		result, err := f(r.Context(), request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // fails only if the page has gone
	})
}

// relay passes a request on as it is, so it is only for operations that name no caller.
func relay[Request, Result any](c client.Client, op rpc.Op[Request, Result]) call[Request, Result] {
	return func(ctx context.Context, r Request) (Result, error) { return client.Call(ctx, c, op, r) }
}
