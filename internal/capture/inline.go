package capture

import (
	"context"
	"time"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/transcript"
	"daybook/projections/state"
)

const inlinePrompt = "If this conversation settled something that later sessions need (a decision, constraint, " +
	"preference, fix or deferred task), record it with the daybook memory tools: search first, then save or update. " +
	"Leave out anything inside <private> tags. If there is nothing, stop without comment."

// replyTime is how long an answer is given to reach the hook.
const replyTime = 50 * time.Millisecond

// Inline returns what to ask of the agent at the end of a turn in inline mode, or "". Each stretch is
// asked about once, and no session more often than a model would be called. The caller must send the
// answer at once.
//
// A stretch counts as asked about only if the hook is still waiting. Triage records that afterwards, so
// that no write can make the answer late. A crash in between asks twice, which loses nothing.
func (r *Runner) Inline(ctx context.Context, t Trigger) string {
	cfg := r.Config.Load()
	switch {
	case cfg.Capture.Effective() != config.ModeInline, t.Kind != spool.TurnEnd, t.Continued:
		return ""
	case t.Unattended && !cfg.Capture.Unattended:
		return ""
	case r.Journal.ReadOnly() != nil: // the agent could not save
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s, err := r.read(ctx, t.Host, t.Session, t.Transcript)
	if err != nil || r.asked[t.Session] != nil || !r.cooled(t.Session) {
		return ""
	}
	if !s.has(r.Hosts.For(t.Host).Said(t.LastMessage)) { // the hook cannot wait for it, so a copy counts it
		s = new(*s)
		s.Add(transcript.Entry{Kind: transcript.Assistant, Text: r.Hosts.For(t.Host).Said(t.LastMessage)})
	}
	if !s.worth(cfg, false, false) || !t.Deadline.IsZero() && time.Until(t.Deadline) < replyTime {
		return ""
	}
	cmd := r.Ledger.As(events.Actor{Kind: events.ActorHook, Name: string(t.Kind), Session: t.Session, Client: t.Host})
	request := requestFor(cmd, s.Stretch)
	request.ID = events.ID(ulid.Make())
	cmd.Cause.ID, cmd.Reason = request.ID, "the agent was asked to save"
	done := cmd.Event(events.CaptureCompleted)
	done.Body.Capture = &events.Capture{Drafter: string(config.ModeInline)}
	r.asked[t.Session] = []events.Event{request, done}
	r.triaging.wake()
	return inlinePrompt
}

// recordAsked journals what Inline has asked. If that fails, the next turn asks again.
func (r *Runner) recordAsked(ctx context.Context) error {
	for session, batch := range r.asked {
		delete(r.asked, session)
		if _, err := r.Ledger.Write(ctx, func(*state.State) ([]events.Event, error) { return batch, nil }); err != nil {
			return err
		}
	}
	return nil
}
