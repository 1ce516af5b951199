package ops

import (
	"context"
	"errors"

	"daybook/internal/api"
	"daybook/journal"
)

func (s *Server) join(ctx context.Context, r api.JoinRequest) (api.Synced, error) {
	if err := onlyPerson(r.Caller, "join a team"); err != nil {
		return api.Synced{}, err
	}
	return s.team.Join(ctx, r.Target)
}

func (s *Server) leave(ctx context.Context, c api.Caller) (api.TeamStatus, error) {
	if err := onlyPerson(c, "leave a team"); err != nil {
		return api.TeamStatus{}, err
	}
	return s.team.Leave(ctx)
}

func (s *Server) sync(ctx context.Context, r api.SyncRequest) (api.Synced, error) {
	if err := s.ledger.AdoptEdits(ctx); err != nil { // an edited file is a change to share
		return api.Synced{}, err
	}
	return s.team.Sync(ctx, r.Full)
}

func (s *Server) syncStatus(ctx context.Context, _ api.None) (api.TeamStatus, error) {
	return s.team.Status(ctx)
}

// syncInBackground first finishes any erasure that an earlier service pulled.
func (s *Server) syncInBackground(ctx context.Context) {
	if _, err := s.ledger.ErasePending(ctx); err != nil && !errors.Is(err, journal.ErrReadOnly) {
		s.log.Error("a teammate's erasure could not be finished", "error", err)
	}
	if err := s.team.Run(ctx); err != nil {
		s.process.Fail(err)
	}
}
