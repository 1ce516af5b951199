package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/ledger"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/internal/secrets"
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
	unreached := append(s.worktreeCopies(done.Memories), s.journal.OtherBackups()...)
	unreached = append(unreached, done.OwnCopies...)
	return api.Erased{
		Memories: append([]string{}, done.Memories...), Events: done.Events,
		Mentions: append([]string{}, done.Mentions...), Unreached: unreached,
	}, err
}

// worktreeCopies returns the files of linked worktrees that show one of the memories: its view, a copy that was
// set aside, or an index. They belong to another branch, so they are not daybook's to remove.
func (s *Server) worktreeCopies(ids []string) []string {
	paths := []string{}
	for _, top := range s.project.LinkedWorktrees() {
		dir, err := durable.OpenDir(top, false, strings.Split(project.MemoryDir, "/")...)
		if err != nil {
			continue // most have no memory folder
		}
		for _, name := range filesShowing(dir, ids) {
			paths = append(paths, filepath.Join(top, project.MemoryDir, name))
		}
		dir.Close()
	}
	return paths
}

var viewPath = regexp.MustCompile(`/([a-z0-9-]+)\.json`)

func filesShowing(dir *os.Root, ids []string) (names []string) {
	const maxIndex = 64 << 20
	views, _ := fs.Glob(dir.FS(), "*/*.json*")
	for _, name := range views {
		if id, _, _ := strings.Cut(path.Base(name), ".json"); secrets.Among(ids, id) {
			names = append(names, name)
		}
	}
	indexes, _ := fs.Glob(dir.FS(), "*.md")
	for _, name := range indexes {
		text, _ := durable.ReadFile(dir, name, maxIndex)
		if slices.ContainsFunc(viewPath.FindAllSubmatch(text, -1), func(m [][]byte) bool { return secrets.Among(ids, string(m[1])) }) {
			names = append(names, name)
		}
	}
	return names
}

// clearLog empties the service's log, whose errors may quote a memory.
func (s *Server) clearLog() error {
	log := filepath.Join(s.project.JournalDir, client.LogFile)
	if err := os.Truncate(log, 0); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(log + ".1")
}
