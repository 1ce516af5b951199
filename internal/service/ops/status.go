package ops

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/version"
	"daybook/projections/state"
	"daybook/projections/views"
)

func (s *Server) status(ctx context.Context, _ api.None) (api.Status, error) {
	drift, err := s.ledger.Drift(ctx)
	if err != nil {
		return api.Status{}, err
	}
	head, cfg := s.journal.Head(), s.config.Load()
	backup, backupErr := s.journal.Backup()
	status := api.Status{
		Project: s.project.Root, Enabled: s.project.Enabled(),
		Journal:  api.JournalStatus{Dir: s.project.JournalDir, Seq: head.Seq, Head: head.Hash.String(), Backup: backup},
		Service:  api.ServiceStatus{PID: os.Getpid(), Version: version.Current().String()},
		Capture:  s.capture.Status(ctx),
		Cues:     s.cues.Status(ctx, s.capture.IdleObstacle()),
		Meaning:  s.meaningStatus(),
		Drift:    append([]views.Problem{}, drift...),
		Warnings: append([]string{}, slices.Concat(cfg.Warnings, cfg.Remarks)...),
	}
	folder := s.ledger.Folder()
	status.Index, status.SetAside, status.LeftAlone = folder.Index, folder.SetAside, folder.LeftAlone
	s.ledger.Read(func(st *state.State) { status.Counts = count(st) })
	for _, c := range s.consumers {
		name, lag, err := c.Status()
		status.Consumers = append(status.Consumers, api.ConsumerStatus{Name: name, Lag: lag})
		if err != nil {
			status.Consumers[len(status.Consumers)-1].Error = err.Error()
		}
	}
	for _, category := range events.Categories() {
		if warning := s.crowding(category); warning != "" {
			status.Warnings = append(status.Warnings, warning)
		}
	}
	status.Warnings = append(status.Warnings, s.journalWarnings()...)
	status.Sync, err = s.team.Status(ctx)
	if err != nil {
		return status, err
	}
	if backupErr != nil {
		status.Warnings = append(status.Warnings, fmt.Sprintf("the continuous backup is behind: %v", backupErr))
	}
	if err := s.ledger.ViewError(); err != nil {
		status.Warnings = append(status.Warnings, fmt.Sprintf("the files are behind the journal: %v", err))
	}
	return status, nil
}

func count(st *state.State) api.Counts {
	counts := api.Counts{Categories: map[events.Category]int{}}
	for _, category := range events.Categories() {
		counts.Categories[category] = st.Active(category)
	}
	for m := range st.All() {
		switch m.Record.Status {
		case events.StatusActive:
			counts.Active++
		case events.StatusArchived:
			counts.Archived++
		case events.StatusRetired:
			counts.Retired++
		}
		if m.Cleaned() {
			counts.Cleaned++
		}
	}
	return counts
}

// crowding returns a warning if a category has more than max_memories_per_category, else "".
func (s *Server) crowding(category events.Category) string {
	var active int
	s.ledger.Read(func(st *state.State) { active = st.Active(category) })
	if limit := s.config.Load().MaxPerCategory; active > limit {
		return fmt.Sprintf("%s has %d active memories, more than max_memories_per_category (%d)", category.Folder(), active, limit)
	}
	return ""
}

// wait returns once the files have been taken in, and the consumers, cues, views and backup have caught up.
func (s *Server) wait(ctx context.Context, _ api.None) (api.WaitResult, error) {
	if err := s.capture.CatchUp(ctx); err != nil {
		return api.WaitResult{}, err
	}
	if err := s.ledger.AdoptEdits(ctx); err != nil {
		return api.WaitResult{}, err
	}
	s.ApplyLimits(ctx)
	if err := s.sessions.TrackMissed(ctx); err != nil {
		return api.WaitResult{}, err
	}
	s.writeLogFiles(ctx)
	for {
		// One consumer's event can wake another that was idle a moment ago.
		head := s.journal.Head()
		caughtUp := !s.consumersBehind()
		if caughtUp {
			if err := s.capture.AwaitIdleWork(ctx); err != nil {
				return api.WaitResult{}, err
			}
		}
		if caughtUp && s.journal.Head() == head {
			if err := s.vectors.CatchUp(ctx, s.progress); err != nil {
				return api.WaitResult{}, err
			}
			s.stale.Check(ctx)
			s.journal.SyncBackup(ctx)
			if err := s.ledger.Flush(ctx); err != nil {
				warn(ctx, "the files are behind the journal: %v", err)
			}
			s.passOnNews(ctx)
			folder := s.ledger.Folder()
			return api.WaitResult{Seq: head.Seq, SetAside: folder.SetAside, Reverted: append([]views.Problem{}, folder.Reverted...)}, nil
		}
		select {
		case <-ctx.Done():
			return api.WaitResult{}, ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// passOnNews warns the caller where daybook has just given way to a person's own file.
func (s *Server) passOnNews(ctx context.Context) {
	for _, text := range s.ledger.News() {
		warn(ctx, "%s", text)
	}
}

func (s *Server) replay(ctx context.Context, r api.ReplayRequest) (api.Replayed, error) {
	var drift []views.Problem
	var err error
	if r.Check {
		drift, err = s.ledger.Check(ctx)
	} else {
		err = s.ledger.Replay(ctx)
		s.passOnNews(ctx)
	}
	result := api.Replayed{Drift: append([]views.Problem{}, drift...)}
	s.ledger.Read(func(st *state.State) {
		counts := count(st)
		result.Events, result.Memories = st.Seq(), counts.Active+counts.Archived+counts.Retired
	})
	return result, err
}
