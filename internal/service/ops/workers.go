package ops

import (
	"context"
	"fmt"

	"daybook/internal/api/client"
	"daybook/internal/lib/panics"
	"daybook/journal"
)

// workerAttempts is how often a worker may panic before it is parked, as an event is by a consumer.
const workerAttempts = 3

// spawn runs work in the background, and Close waits for it. Work that panics is run again. If it keeps
// panicking it is parked until the next start, and the user is told.
func (s *Server) spawn(ctx context.Context, name string, work func()) {
	s.workers.Go(func() {
		for range workerAttempts {
			err := panics.Catch(s.log, name, func() error { work(); return nil })
			if err == nil || ctx.Err() != nil {
				return
			}
		}
		s.notices.Post(fmt.Sprintf(`Background work (%s) has stopped after an internal error; see %s in %s. "daybook stop" starts it afresh.`,
			name, client.LogFile, s.project.JournalDir))
	})
}

// consume feeds h the journal's events in the background, starting at sequence number from.
func (s *Server) consume(ctx context.Context, h journal.Handler, from uint64) error {
	c, err := s.journal.Consume(ctx, h, from)
	if err != nil {
		return err
	}
	s.consumers = append(s.consumers, c)
	s.workers.Go(func() {
		if err := c.Run(ctx); err != nil {
			s.process.Fail(err)
		}
	})
	return nil
}

// consumersBehind reports whether an event waits for a consumer.
func (s *Server) consumersBehind() bool {
	for _, c := range s.consumers {
		if _, lag, _ := c.Status(); lag > 0 {
			return true
		}
	}
	return false
}
