package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/ledger"
)

func (s *service) erase(ctx context.Context, r api.EraseRequest) (api.Erased, error) {
	cmd, err := s.command(r.Caller)
	if err == nil {
		err = cmp.Or(onlyPerson(r.Caller, "erase"), s.journal.ReadOnly())
	}
	if err != nil {
		return api.Erased{}, err
	}
	done, err := s.commitErasure(ctx, cmd, ledger.Erasing{Request: r.Caller.Request, ID: r.ID, Cleaned: r.Cleaned, DryRun: r.DryRun})
	return api.Erased{
		Memories: append([]string{}, done.Memories...), Events: done.Events,
		Mentions: append([]string{}, done.Mentions...), Unreached: append([]string{}, s.journal.Orphans()...),
	}, err
}

func (s *service) commitErasure(ctx context.Context, cmd events.Command, what ledger.Erasing) (ledger.Erased, error) {
	s.journal.SyncBackup(ctx)
	if _, err := s.journal.Backup(); err != nil {
		return ledger.Erased{}, fmt.Errorf("nothing was erased, since the continuous backup cannot be written: %w", err)
	}
	what.Scrub = s.clearLog
	done, err := s.ledger.Erase(ctx, cmd, what)
	if done.Committed { // the text goes from the journal as it opens, and from memory with this service
		s.stop(opening{})
	}
	return done, err
}

// clearLog empties the service's log, whose errors may quote a memory.
func (s *service) clearLog() error {
	path := filepath.Join(s.Project.JournalDir, client.LogFile)
	if err := os.Truncate(path, 0); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(path + ".1")
}
