package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/ledger"
	"daybook/internal/lib/plain"
	"daybook/journal"
	"daybook/projections/state"
)

func (s *service) join(ctx context.Context, r api.JoinRequest) (api.Synced, error) {
	if err := onlyPerson(r.Caller, "join a team"); err != nil {
		return api.Synced{}, err
	}
	return s.team.Join(ctx, r.Target)
}

func (s *service) leave(ctx context.Context, c api.Caller) (api.TeamStatus, error) {
	if err := onlyPerson(c, "leave a team"); err != nil {
		return api.TeamStatus{}, err
	}
	return s.team.Leave(ctx)
}

func (s *service) sync(ctx context.Context, r api.SyncRequest) (api.Synced, error) {
	if err := s.ledger.Look(ctx); err != nil { // an edited file is a change to share
		return api.Synced{}, err
	}
	return s.team.Sync(ctx, r.Full)
}

func (s *service) syncStatus(ctx context.Context, _ api.None) (api.TeamStatus, error) {
	return s.team.Status(ctx)
}

// keepInStep syncs in the background, after finishing any erasure that an earlier service pulled.
func (s *service) keepInStep(ctx context.Context) {
	if _, err := s.eraseCondemned(ctx); err != nil && !errors.Is(err, journal.ErrReadOnly) {
		s.log.Error("a teammate's erasure could not be finished", "error", err)
	}
	if err := s.team.Run(ctx); err != nil {
		s.stop(err)
	}
}

// eraseCondemned removes the text of the memories that teammates have erased. If there are any, the
// service then gives way to the next, as after any erasure.
func (s *service) eraseCondemned(ctx context.Context) (int, error) {
	var condemned []*events.Memory
	if s.ledger.Read(func(st *state.State) { condemned = st.Condemned() }); len(condemned) == 0 {
		return 0, nil
	}
	done, err := s.commitErasure(ctx, s.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "sync"}),
		ledger.Erasing{Request: events.ID(ulid.Make()), Condemned: true})
	if !done.Committed {
		return 0, err
	}
	s.notices.Post(fmt.Sprintf(`Your team erased %s. "daybook audit --type erased" shows who did.`, plain.Count(len(condemned), "memory", "memories")))
	return len(condemned), err
}
