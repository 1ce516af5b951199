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
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/internal/notice"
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
	project   project.Project
	config    *config.Files
	notices   notice.Board
	activity  activity.Log
	tracker   *tracker
	recaller  *recall.Recaller
	housekeep func(ctx context.Context, pluginRoot string)

	mu   sync.Mutex
	seen map[string]time.Time // each session's last event
}

// New returns a Handler. It calls housekeep whenever a session starts.
func New(l *ledger.Ledger, checker *stale.Checker, housekeep func(ctx context.Context, pluginRoot string)) *Handler {
	p := checker.Project()
	return NewWith(l, checker, p, config.For(p.Root), notice.NewBoard(p.JournalDir, nil), activity.Log{}, housekeep)
}

// NewWith is New with the service's own configuration, notices and activity log.
func NewWith(l *ledger.Ledger, checker *stale.Checker, p project.Project, cfg *config.Files, notices notice.Board, log activity.Log,
	housekeep func(ctx context.Context, pluginRoot string),
) *Handler {
	recaller := recall.New(recall.Options{
		Project: p, Ledger: l, Retriever: recall.Words{Ledger: l}, Config: cfg.Load, Notices: notices, Activity: log, Stale: checker,
	})
	return &Handler{
		ledger: l, project: p, config: cfg, notices: notices, activity: log,
		tracker: &tracker{ledger: l}, recaller: recaller, housekeep: housekeep, seen: map[string]time.Time{},
	}
}

// Close keeps what the next service has to know.
func (h *Handler) Close() { h.recaller.Close() }

// Handle answers one event.
func (h *Handler) Handle(ctx context.Context, r *hookapi.Request) (out hookapi.Output, err error) {
	defer func(started time.Time) {
		if out.Patience == 0 { // else the hook is about to call again
			h.activity.Record(activity.Entry{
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
		out.SystemMessage = h.takeNotices(ctx)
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
	h.notices.RaiseOnly("config", h.config.Load().Warnings)
	if p, err := project.Find(r.Launch); err == nil && p.StrayWarning() != "" {
		h.notices.Raise("stray:"+r.Launch, p.StrayWarning())
	}
	return nil
}

func (h *Handler) takeNotices(ctx context.Context) string {
	texts := append(h.agentNotice(ctx), h.notices.Take(maxNotices)...)
	for i, text := range texts {
		texts[i] = "daybook: " + plain.Clip(plain.Line(text), 1000)
	}
	return strings.Join(texts, "\n")
}
