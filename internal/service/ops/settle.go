package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/related"
	"daybook/projections/state"
)

// errErasedMeanwhile is for a memory that a teammate erased between finding it and changing it.
var errErasedMeanwhile = errors.New("the memory no longer exists")

var errSummaryAsSuccessor = errors.New("a session summary can only supersede another summary, since later ones retire it")

// A memoryRule decides on the events of a write about some memories.
type memoryRule func(*state.State, events.Command, []*events.Memory) ([]events.Event, error)

func (s *Server) supersede(ctx context.Context, r api.SupersedeRequest) (api.Written, error) {
	pair, err := s.resolveBoth(ctx, r.Old, r.New)
	if err != nil {
		return api.Written{}, err
	}
	result, err := s.settle(ctx, r.Caller, pair, r.IfRevision, superseding)
	if result.Status == verb(events.MemoryRetired) {
		result.Status = api.StatusSuperseded
	}
	result.SupersededBy = new(api.Name(pair[1].Record))
	return result, err
}

func superseding(st *state.State, cmd events.Command, pair []*events.Memory) ([]events.Event, error) {
	old, successor := pair[0], pair[1]
	switch current := st.Current(old); {
	case !successor.Active():
		return nil, successor.Inactive()
	case outlasts(old, successor.Record.Category):
		return nil, errSummaryAsSuccessor
	case old.Active() || current == nil:
	case current == successor:
		return nil, events.ErrUnchanged
	default:
		return nil, fmt.Errorf("%s is already superseded by %s; supersede that one", old.Record.ID, current.Record.ID)
	}
	e, err := cmd.Supersede(old, successor)
	return []events.Event{e}, err
}

// outlasts reports whether old is meant to stay longer than a memory of some category does.
func outlasts(old *events.Memory, category events.Category) bool {
	return category == events.CategorySessionSummary && old.Record.Category != category
}

func (s *Server) keepBoth(ctx context.Context, r api.KeepBothRequest) (api.Written, error) {
	pair, err := s.resolveBoth(ctx, r.IDs[0], r.IDs[1])
	if err != nil {
		return api.Written{}, err
	}
	return s.settle(ctx, r.Caller, pair, nil, keeping(r.Caller.Request))
}

func keeping(request events.ID) memoryRule {
	return func(_ *state.State, cmd events.Command, pair []*events.Memory) ([]events.Event, error) {
		return cmd.MarkPair(events.MemoryKept, request, pair[0], pair[1])
	}
}

// confirm marks a memory as still true. If it loses files, that is a revision, which comes first.
func (s *Server) confirm(ctx context.Context, r api.ConfirmRequest) (api.Written, error) {
	m, err := s.ledger.ResolveFresh(ctx, r.ID)
	if err != nil {
		return api.Written{}, err
	}
	gone := s.stale.Gone(r.Caller.Worktree, m)
	if r.KeepFiles && len(gone) > 0 {
		changes := make([]related.Change, len(gone))
		for i, path := range gone {
			changes[i] = related.Change{Path: path, Gone: true}
		}
		warn(ctx, "it stays stale in this worktree while %s", related.Describe(changes))
		gone = nil
	}
	result, err := s.settle(ctx, r.Caller, []*events.Memory{m}, r.IfRevision, confirming(r.Caller.Request, gone))
	if result.Status == verb(events.MemoryUpdated) {
		result.Status, result.Dropped = verb(events.MemoryConfirmed), gone
	}
	return result, err
}

func confirming(request events.ID, gone []string) memoryRule {
	isGone := func(path string) bool { return slices.Contains(gone, path) }
	return func(_ *state.State, cmd events.Command, now []*events.Memory) ([]events.Event, error) {
		m := now[0]
		mark, err := cmd.Confirm(m)
		if err != nil || !slices.ContainsFunc(m.Record.RelatedFiles, isGone) {
			return []events.Event{mark}, err
		}
		wanted := m.Record.Clone()
		wanted.RelatedFiles = slices.DeleteFunc(wanted.RelatedFiles, isGone)
		revision, err := cmd.Update(m, wanted, isGone)
		mark.Cause = request
		return []events.Event{revision, mark}, err
	}
}

func (s *Server) resolveBoth(ctx context.Context, first, second string) ([]*events.Memory, error) {
	a, err := s.ledger.ResolveFresh(ctx, first)
	if err != nil {
		return nil, err
	}
	b, err := s.ledger.ResolveFresh(ctx, second)
	return []*events.Memory{a, b}, err
}

// settle commits what rule decides about some memories, which it is given as they are by then. ifRevision and
// the result are about the first of them.
func (s *Server) settle(ctx context.Context, c api.Caller, memories []*events.Memory, ifRevision *int, rule memoryRule) (api.Written, error) {
	now := slices.Clone(memories)
	err := s.batchOnce(ctx, c, func(st *state.State, cmd events.Command) ([]events.Event, error) {
		for i, m := range memories {
			now[i] = st.Memory(m.Key)
		}
		if slices.Contains(now, nil) {
			return nil, errErasedMeanwhile
		}
		if ifRevision != nil {
			if err := now[0].Expect(*ifRevision); err != nil {
				return nil, err
			}
		}
		return rule(st, cmd, now)
	})
	switch {
	case errors.Is(err, events.ErrUnchanged):
		return unchanged(now[0]), nil
	case err != nil:
		return api.Written{}, err
	}
	return s.outcome(ctx, c.Request)
}
