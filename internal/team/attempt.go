package team

import (
	"context"
	"errors"
	"fmt"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

func (s *Syncer) connected() bool { return s.hub != nil && s.hub.conn.IsConnected() }

// attempt runs the pass once, and lets the rest of the service see what it brought.
func (s *Syncer) attempt(ctx context.Context) (done api.Synced, err error) {
	if s.pass == nil {
		return done, errNotJoined
	}
	p, refused, head := s.pass, s.status.Refused, s.Journal.Head()
	if err = s.Journal.ReadOnly(); err != nil {
		s.recordResult(err)
		return done, err
	}
	err = s.run(ctx)
	done.Pushed, done.Pulled, p.pushed, p.pulled = p.pushed, p.pulled, 0, 0
	if err == nil {
		s.pass = newPass(s.Local, p.cursor)
	}
	if !errors.Is(err, context.Canceled) {
		s.recordResult(err)
	}
	ctx = context.WithoutCancel(ctx)
	if p.Refused > refused {
		s.Notices.Post(fmt.Sprintf(`%s from the team's stream could not be taken in. "daybook sync status" says why.`,
			plain.Count(p.Refused, "event", "events")))
	}
	if done.Pulled > 0 {
		_ = s.Ledger.Flush(ctx) // it tells the user itself
		if s.conflicts(ctx, head.Seq) > 0 {
			s.Notices.Post(`A memory was changed on two devices at once. "daybook review" shows the change that lost.`)
		}
	}
	var failed error // an earlier attempt may have pulled an erasure, and failed to finish it
	done.Erased, failed = s.Ledger.ErasePending(ctx)
	if failed != nil && !errors.Is(failed, context.Canceled) {
		failed = permanentError{fmt.Errorf("a teammate's erasure is not finished: %w", failed)}
		s.recordResult(errors.Join(err, failed))
	}
	if err == nil && failed == nil {
		s.Notices.Clear(outOfStep)
	}
	return done, errors.Join(err, failed)
}

// run connects if need be, and runs the pass to its end.
func (s *Syncer) run(ctx context.Context) error {
	if !s.connected() {
		// The old connection may yet find another server of the cluster, so it stays until there is a new one.
		h, err := dial(ctx, *s.status.target, s.notify)
		if err == nil {
			s.use(h)
		} else if !s.connected() {
			return err
		}
	}
	for copies := 0; ; copies++ {
		err := s.hub.do(ctx, func(ctx context.Context) error { return s.pass.run(ctx, s.hub) })
		if !errors.Is(err, errCopied) || copies > 0 {
			return err
		}
		if err := s.resetDeviceID(); err != nil {
			return err
		}
	}
}

// use replaces the connection. h may be nil.
func (s *Syncer) use(h *hub) {
	if s.hub != nil {
		s.hub.conn.Close()
	}
	s.hub = h
}

func (s *Syncer) disconnect() {
	s.sem <- struct{}{}
	defer s.release()
	s.use(nil)
}
