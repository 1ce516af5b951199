package team

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
	"daybook/projections/state"
)

// recordResult stores how the latest attempt ended, for Status to report.
func (s *Syncer) recordResult(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := &s.status
	synced := max(now.Synced, s.pass.Synced) // a pass that starts over forgets it
	now.cursor, now.err = s.pass.cursor, err
	now.Synced, now.SetAside = synced, slices.Clone(now.SetAside)
	if s.hub != nil {
		now.connected = s.hub.conn.IsConnected
	}
}

// Status never waits for the network.
func (s *Syncer) Status(ctx context.Context) (api.TeamStatus, error) {
	s.mu.Lock()
	now := s.status
	s.mu.Unlock()
	status := api.TeamStatus{
		Device: s.Journal.Device().String(), Categories: []events.Category{},
		Connected: now.connected != nil && now.connected(), Conflicts: s.conflicts(ctx, 0),
		Refused: now.Refused, SetAside: append([]api.SetAside{}, now.SetAside...),
	}
	if now.err != nil {
		status.Error = now.err.Error()
	}
	t := now.target
	if t == nil {
		return status, nil
	}
	status.URL, _, _ = t.servers()
	status.Joined, status.Team, status.Member, status.Categories = true, t.Team, t.Member, t.Categories
	if now.Synced != 0 {
		status.LastSync = now.Synced.String()
	}
	for _, err := range s.outbox(ctx, t, now.Pushed, s.Journal.Head().Seq, false) {
		if err != nil {
			return status, err
		}
		status.Unpushed++
	}
	return status, nil
}

// conflicts counts the conflicts that arose after an event. It ignores errors, because the count only points
// to "daybook review", which reports them.
func (s *Syncer) conflicts(ctx context.Context, after uint64) int {
	var losses []state.Loss
	s.Ledger.Read(func(st *state.State) { losses = st.LosingRevisions() })
	losses = slices.DeleteFunc(losses, func(l state.Loss) bool { return max(l.Seq, l.Memory.Head.Seq) <= after })
	conflicts, _ := history.Conflicts(ctx, s.Journal, losses)
	return len(conflicts)
}
