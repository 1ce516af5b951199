package service

import (
	"errors"

	"daybook/events"
	"daybook/internal/service/ops"
	"daybook/journal"
)

// Reopen ends this service in favour of another in the same process. Of several calls, the first counts.
func (s *service) Reopen(next ops.OpenOptions) {
	s.next.CompareAndSwap(nil, &next)
	s.stop(errReopen)
}

// afterFailure returns how to open the journal again after the last opening ended with err, or nil if
// that would not help.
func afterFailure(last ops.OpenOptions, err error) *ops.OpenOptions {
	switch {
	case errors.Is(err, events.ErrDamaged) && last.Thorough:
		return nil
	case errors.Is(err, events.ErrDamaged):
		return &ops.OpenOptions{Thorough: true}
	case errors.Is(err, journal.ErrOtherEvents):
		return &ops.OpenOptions{}
	}
	return nil
}
