package ops

import (
	"context"
	"os"
	"time"

	"daybook/internal/api/rpc"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/host/contract"
)

// hook answers an event of the host. It leaves capture's work to the background.
func (s *Server) hook(ctx context.Context, e *host.Event) (host.Reply, error) {
	if e.Unattended {
		s.unattended.Store(true)
	} else {
		s.attended.Store(true)
	}
	login := e.Login.Of(e.Host)
	if e.Mount.Apart && !login.Checked() { // its client is no process that the service could check
		login = nil
	}
	s.capture.Touch(e.Session, login, e.Unattended)
	s.tellOfPersonal(e)
	if !e.TriggersCapture() {
		return s.sessions.Handle(ctx, e)
	}
	if e.Mount.Apart && !exists(e.Transcript) {
		s.notices.Raise("apart:"+e.Session, `A session in another container is not captured, since the service cannot read its transcript. `+
			`Saving and recall work there. To capture it, run "daybook stop" and let that session start the service.`)
	}
	trigger := triggerOf(e)
	s.capture.Notify(trigger)
	reply, err := s.sessions.Handle(ctx, e)
	if err != nil {
		return reply, err
	}
	if !e.NoContext {
		reply.Context = s.capture.Inline(ctx, trigger)
	}
	return reply, nil
}

// legacyRelays returns the operations that the hooks of earlier releases call, by name.
func (s *Server) legacyRelays() map[string]rpc.Handler {
	relays := map[string]rpc.Handler{}
	for _, h := range s.hosts {
		if old, ok := h.(contract.Legacy); ok {
			name, serve := old.LegacyRelay(s.hook)
			relays[name] = serve
		}
	}
	return relays
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func triggerOf(e *host.Event) capture.Trigger {
	t := capture.Trigger{
		ID: e.Trigger, Kind: spool.Kind(e.Kind), Host: e.Host, Session: e.Session, Transcript: e.Transcript,
		Unattended: e.Unattended, LastMessage: e.LastMessage, Continued: e.Continued,
	}
	if e.Deadline != 0 {
		t.Deadline = time.UnixMilli(e.Deadline)
	}
	return t
}
