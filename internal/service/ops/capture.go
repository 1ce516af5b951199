package ops

import (
	"context"
	"errors"
	"time"

	"daybook/internal/api"
	"daybook/internal/capture"
	"daybook/internal/capture/cues"
	"daybook/internal/host"
	"daybook/journal"
)

// reopenPause keeps a journal that breaks each time from being opened in a tight loop.
const reopenPause = 500 * time.Millisecond

// Retained is what a Server leaves to the next one in the same process. The zero value is ready to use.
type Retained struct {
	capture capture.Retained
	cues    cues.Retained
}

// startCapture runs capture, and feeds it the requests from sequence number from on.
func (s *Server) startCapture(ctx context.Context, from uint64) (err error) {
	s.cues = cues.New(cues.Options{
		Ledger: s.ledger, Journal: s.journal, Dir: s.project.JournalDir, Config: s.config,
		Log: s.log, Retained: &s.retained.cues, Sync: s.team.CatchUp, Ranker: s.ranker,
	})
	s.capture, err = capture.New(ctx, capture.Options{
		Project: s.project, Hosts: s.hosts, Journal: s.journal, Ledger: s.ledger, Retriever: s.ranker, Config: s.config,
		Notices: s.notices, Activity: s.activity, Log: s.log, Retained: &s.retained.capture, Idle: s.cues.Work,
	})
	if err != nil {
		return err
	}
	s.workers.Go(func() {
		switch err := s.capture.Run(ctx); {
		case errors.Is(err, journal.ErrBroken): // The process must stay, since it may hold drafts that the disk refused.
			time.Sleep(reopenPause)
			s.process.Reopen(OpenOptions{})
		case err != nil:
			s.process.Fail(err)
		}
	})
	return s.consume(ctx, s.capture, from)
}

// OnlyUnattended reports whether hooks have called, but none of a session that a person attends.
func (s *Server) OnlyUnattended() bool { return s.unattended.Load() && !s.attended.Load() }

func (s *Server) provideLogin(_ context.Context, login host.Login) (api.None, error) {
	s.capture.ProvideLogin(login)
	return api.None{}, nil
}

func (s *Server) captureNow(ctx context.Context, r api.CaptureRequest) (api.Captured, error) {
	cmd, err := s.command(r.Caller)
	if err == nil && !r.DryRun {
		err = onlyPerson(r.Caller, "start a capture")
	}
	if err != nil {
		return api.Captured{}, err
	}
	if !r.DryRun {
		if err := s.cues.Retry(); err != nil {
			warn(ctx, "cues that failed are not tried again: %v", err)
		}
	}
	cmd.Cause = r.Cause
	return s.capture.Now(ctx, cmd, r)
}
