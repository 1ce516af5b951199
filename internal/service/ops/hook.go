package ops

import (
	"context"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
)

// hook answers an event of Claude Code. It leaves capture's work to the background.
func (s *Server) hook(ctx context.Context, r hookapi.Request) (hookapi.Output, error) {
	if r.Unattended {
		s.unattended.Store(true)
	} else {
		s.attended.Store(true)
	}
	s.capture.Touch(r.Input.Session, r.Login, r.Unattended)
	if !r.Input.Pauses() {
		return s.hooks.Handle(ctx, &r)
	}
	trigger := triggerOf(&r)
	s.capture.Notify(trigger)
	out, err := s.hooks.Handle(ctx, &r)
	if err != nil {
		return out, err
	}
	if ask := s.capture.Inline(ctx, trigger); ask != "" {
		out.Specific = &hookapi.Specific{Event: r.Input.Event, AdditionalContext: ask}
	}
	return out, nil
}

func triggerOf(r *hookapi.Request) capture.Trigger {
	in := &r.Input
	t := capture.Trigger{
		ID: r.Trigger, Kind: spool.Kind(in.Event), Session: in.Session, Transcript: in.Transcript,
		Unattended: r.Unattended, LastMessage: in.LastMessage, Continued: in.StopHookActive,
	}
	if r.Until != 0 {
		t.Deadline = time.UnixMilli(r.Until)
	}
	return t
}
