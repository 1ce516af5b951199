// Package hooks answers Claude Code's hook events within the calling process. It remains for programs
// that were written against the first release; the service itself uses package internal/session.
//
// The tests here run the real daybook-hook, and cover what the model and the user hear at each event.
package hooks

import (
	"context"
	"log/slog"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/host/claude/adapter"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/host/contract"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall"
	"daybook/internal/recall/personal"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/stale"
	"daybook/internal/recall/vectors"
	"daybook/internal/session"
)

// A Handler answers the hooks of all sessions of one project. It is safe for concurrent use.
//
// Deprecated: It names internal types. Run daybook-hook instead.
type Handler struct {
	sessions *session.Handler
	recaller *recall.Recaller
}

// New returns a Handler. It calls housekeep whenever a session starts.
//
// Deprecated: It names internal types. Run daybook-hook instead.
func New(l *ledger.Ledger, checker *stale.Checker, housekeep func(ctx context.Context, pluginRoot string)) *Handler {
	p := checker.Project()
	cfg, notices := config.For(p.Root).Load, notice.NewBoard(p.JournalDir, nil)
	mine := personal.NewReader(project.PersonalDir())
	byWords := rank.Ranker{Ledger: l, Vectors: vectors.New(l, p.JournalDir, "", slog.Default()), Personal: mine.Ranker}
	recaller := recall.New(recall.Options{
		Project: p, Ledger: l, Personal: mine, Retriever: byWords, Config: cfg, Notices: notices, Stale: checker, Log: slog.Default(),
	})
	return &Handler{recaller: recaller, sessions: session.New(session.Options{
		Hosts: contract.Set{adapter.Claude{}}, Project: p, Ledger: l, Recaller: recaller, Config: cfg, Notices: notices,
		Housekeep: func(ctx context.Context, e *host.Event) { housekeep(ctx, e.Plugin) },
	})}
}

// Handle answers one event.
//
// Deprecated: It names internal types. Run daybook-hook instead.
func (h *Handler) Handle(ctx context.Context, r *hookapi.Request) (hookapi.Output, error) {
	return claude.AnswerLegacy(ctx, r, h.sessions.Handle)
}

// Recalled returns what the latest prompts received, and what was given between them, oldest first.
//
// Deprecated: It names internal types. Run "daybook recalled --json" instead.
func (h *Handler) Recalled(ctx context.Context, q api.RecalledRequest) ([]api.Recall, error) {
	return h.recaller.Recalled(ctx, q)
}

// Live reports whether a session is still going on.
func (h *Handler) Live(session string) bool { return h.sessions.Live(session) }

// TrackMissed journals the spooled events of subagents. One that is taken in twice counts once.
func (h *Handler) TrackMissed(ctx context.Context) error { return h.sessions.TrackMissed(ctx) }

// Witness has nothing left to do: the next notice tells of every write that an agent asked for.
//
// Deprecated: The Handler finds those writes in the ledger by itself.
func (h *Handler) Witness([]events.Event) {}

// Close keeps what the next Handler has to know.
func (h *Handler) Close() { h.recaller.Close() }
