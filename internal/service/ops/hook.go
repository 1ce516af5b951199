package ops

import (
	"context"
	"time"

	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
)

// hook answers an event of the host. It leaves capture's work to the background.
func (s *Server) hook(ctx context.Context, e *host.Event) (host.Reply, error) {
	if e.Unattended {
		s.unattended.Store(true)
	} else {
		s.attended.Store(true)
	}
	s.capture.Touch(e.Session, e.Login, e.Unattended)
	if !e.TriggersCapture() {
		return s.sessions.Handle(ctx, e)
	}
	trigger := triggerOf(e)
	s.capture.Notify(trigger)
	reply, err := s.sessions.Handle(ctx, e)
	if err != nil {
		return reply, err
	}
	reply.Context = s.capture.Inline(ctx, trigger)
	return reply, nil
}

func triggerOf(e *host.Event) capture.Trigger {
	t := capture.Trigger{
		ID: e.Trigger, Kind: spool.Kind(e.Kind), Session: e.Session, Transcript: e.Transcript,
		Unattended: e.Unattended, LastMessage: e.LastMessage, Continued: e.Continued,
	}
	if e.Deadline != 0 {
		t.Deadline = time.UnixMilli(e.Deadline)
	}
	return t
}
