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
	offer(mux, "about", v.about)
	offer(mux, "browse", v.browse)
	offer(mux, "show", v.show)
	offer(mux, "revisions", relay(c, api.Revisions))
	offer(mux, "why", relay(c, api.Why))
	offer(mux, "timeline", relay(c, api.Timeline))
	offer(mux, "entry", relay(c, api.Entry))
	offer(mux, "head", relay(c, api.Head))
	offer(mux, "agents", relay(c, api.Agents))
	offer(mux, "report", relay(c, api.Health))
	offer(mux, "review", relay(c, api.Review))
	offer(mux, "doubts", v.doubts)
	offer(mux, "move", asUser(c, move))
	offer(mux, "undo", asUser(c, undo))
	offer(mux, "settle", asUser(c, settle))
	return mux
}

// A call answers one request of the page. Its error is shown to the user as it is.
type call[Request, Result any] func(context.Context, Request) (Result, error)

func offer[Request, Result any](mux *http.ServeMux, name string, f call[Request, Result]) {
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
