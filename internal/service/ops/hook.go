package ops

import (
	"context"

	"daybook/internal/api/hookapi"
)

// hook answers an event of Claude Code. It leaves capture's work to the background.
func (s *Server) hook(ctx context.Context, r hookapi.Request) (hookapi.Output, error) {
	c := &s.capturing
	if r.Unattended {
		c.unattended.Store(true)
	} else {
		c.attended.Store(true)
	}
	if len(r.Login) > 0 {
		c.logins.Hold(r.Input.Session, r.Login)
	}
	if r.Input.Pauses() {
		c.watcher.Hear(&r)
	}
	out, err := s.hooks.Handle(ctx, &r)
	if r.Input.Pauses() {
		select {
		case c.marked <- struct{}{}:
		default:
		}
		if ask := c.watcher.Inline(ctx, &r); ask != "" {
			out.Specific = &hookapi.Specific{Event: r.Input.Event, AdditionalContext: ask}
		}
	}
	return out, err
}
