package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/ledger"
)

func (s *Server) erase(ctx context.Context, r api.EraseRequest) (api.Erased, error) {
	cmd, err := s.command(r.Caller)
	if err == nil {
		err = cmp.Or(onlyPerson(r.Caller, "erase"), s.journal.ReadOnly())
	}
	if err != nil {
		return api.Erased{}, err
	}
	done, err := s.ledger.Erase(ctx, cmd, ledger.Erasing{Request: r.Caller.Request, ID: r.ID, Cleaned: r.Cleaned, DryRun: r.DryRun})
	return api.Erased{
		Memories: append([]string{}, done.Memories...), Events: done.Events,
		Mentions: append([]string{}, done.Mentions...), Unreached: append([]string{}, s.journal.OtherBackups()...),
	}, err
}

// clearLog empties the service's log, whose errors may quote a memory.
func (s *Server) clearLog() error {
	path := filepath.Join(s.project.JournalDir, client.LogFile)
	if err := os.Truncate(path, 0); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(path + ".1")
}
