// Package hooks is the service's side of Claude Code's hooks: it decides what the model and the user
// hear at each event. The hook's own process only relays.
//
// Stored text reaches the model escaped and marked as data, and never past the host's size cap.
package hooks

import (
	"context"
	"strings"
	"sync"
	"time"

	"daybook/internal/activity"
	"daybook/internal/api/hookapi"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/recall"
	"daybook/internal/recall/stale"
)

const (
	// liveFor is how long after its last event a session counts as still going on.
	liveFor    = time.Hour
	maxNotices = 5
)

// A Handler answers the hooks of all sessions of one project. It is safe for concurrent use.
type Handler struct {
	ledger    *ledger.Ledger
	tracker   *tracker
	recaller  *recall.Recaller
	housekeep func(ctx context.Context, pluginRoot string)

	mu   sync.Mutex
	seen map[string]time.Time // each session's last event
}

// New returns a Handler. It calls housekeep whenever a session starts.
func New(l *ledger.Ledger, checker *stale.Checker, housekeep func(ctx context.Context, pluginRoot string)) *Handler {
	recaller := recall.New(recall.Options{
		Project: l.Project, Ledger: l, Retriever: recall.Words{Ledger: l}, Config: l.Config, Activity: l.Activity, Stale: checker,
	})
	return &Handler{ledger: l, tracker: &tracker{ledger: l}, recaller: recaller, housekeep: housekeep, seen: map[string]time.Time{}}
}

// Close keeps what the next service has to know.
func (h *Handler) Close() { h.recaller.Close() }

// Handle answers one event.
func (h *Handler) Handle(ctx context.Context, r *hookapi.Request) (out hookapi.Output, err error) {
	defer func(started time.Time) {
		if out.Patience == 0 { // else the hook is about to call again
			h.ledger.Activity.Record(activity.Entry{
				Type: "hook", Hook: r.Input.Event, Session: r.Input.Session, Millis: time.Since(started).Seconds() * 1000,
			})
		}
	}(time.Now())
	h.mu.Lock()
	if h.seen[r.Input.Session] = clock.Now(); r.Input.Event == hookapi.SessionEnd {
		delete(h.seen, r.Input.Session)
	}
	h.mu.Unlock()

	h.track(ctx, r)
	switch r.Input.Event {
	case hookapi.SessionStart:
		err = h.start(ctx, r)
	case hookapi.PreToolUse:
		out.Specific = h.guard(r)
	}
	if err != nil {
		return out, err
	}
	answer := h.recall(ctx, r)
	if answer.Extension > 0 {
		return hookapi.Output{Patience: answer.Extension}, nil
	}
	if answer.ForModel != "" {
		out.Specific = &hookapi.Specific{Event: r.Input.Event, AdditionalContext: answer.ForModel}
	}
	if r.Input.Speaks() && !r.Abandoned() { // a notice is handed out only once
		out.SystemMessage = h.notices(ctx)
	}
	return out, err
}

// Live reports whether a session is still going on.
func (h *Handler) Live(session string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return clock.Now().Sub(h.seen[session]) < liveFor
}

func (h *Handler) start(ctx context.Context, r *hookapi.Request) error {
	if err := h.ledger.Look(ctx); err != nil {
		return err
	}
	h.housekeep(ctx, r.PluginRoot)
	for _, warning := range h.ledger.Config().Warnings {
		h.ledger.TellOnce(warning)
	}
	if p, err := project.Find(r.Launch); err == nil && p.StrayWarning() != "" {
		h.ledger.TellOnce(p.StrayWarning())
	}
	return nil
}

func (h *Handler) notices(ctx context.Context) string {
	texts := append(h.agentNotice(ctx), h.ledger.Notices.Take(maxNotices)...)
	for i, text := range texts {
		texts[i] = "daybook: " + plain.Clip(plain.Line(text), 1000)
	}
	return strings.Join(texts, "\n")
}
