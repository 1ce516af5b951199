package service

import (
	"context"
	"errors"

	"daybook/events"
	"daybook/journal"
)

// An opening says how to open the journal. As an error, it is the reason to close it and do so.
type opening struct {
	journal.Recovery
	thorough bool
	request  events.ID // that asked for it, and will be sent again
}

func (opening) Error() string { return "the journal is being opened again" }

// reopen ends this service in favour of another in the same process. A request that returns its
// error gets no reply, so its client asks the next service.
func (s *service) reopen(next opening) error {
	s.stop(next)
	return context.Canceled
}

// after returns the opening that follows o when its service stopped for the given reason, if any does.
func (o opening) after(reason error) (next opening, again bool) {
	if next, ok := errors.AsType[opening](reason); ok {
		return next, true
	}
	if errors.Is(reason, events.ErrDamaged) {
		return opening{thorough: true}, !o.thorough
	}
	return opening{}, errors.Is(reason, journal.ErrOtherEvents)
}
