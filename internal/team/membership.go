package team

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/api"
)

// resume joins the team that the user's configuration names for this journal. A copied journal has a new
// device id, so it looks for the settings of its original, and copies them.
func (s *Syncer) resume() {
	device, c := s.Journal.Device(), readCursor(s.Dir)
	t, err := readTarget(device)
	if errors.Is(err, fs.ErrNotExist) {
		if c.Device.IsZero() {
			s.Notices.Clear(notSyncing)
			return
		}
		if t, err = readTarget(c.Device); err == nil {
			err = t.write(device)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = errors.New(`its journal was in a team that your own configuration does not have; run "daybook sync join" or "daybook sync leave"`)
		}
	}
	if err != nil {
		s.status.err = err
		s.Notices.Raise(notSyncing, "This project is not syncing: "+err.Error())
		return
	}
	s.setTeam(&t, c)
}

// setTeam starts syncing with a team, or stops if t is nil.
func (s *Syncer) setTeam(t *target, c cursor) {
	s.Notices.Clear(notSyncing)
	s.pass = nil
	if t != nil {
		s.pass = newPass(s.Local, c)
		s.notify()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = syncStatus{target: t, cursor: c}
}

// Join checks that the target can be used, keeps it, and syncs.
func (s *Syncer) Join(ctx context.Context, wanted api.Target) (api.Synced, error) {
	t := target(wanted)
	if err := errors.Join(t.tidy(), s.Journal.ReadOnly()); err != nil {
		return api.Synced{}, err
	}
	if err := s.acquire(ctx); err != nil {
		return api.Synced{}, err
	}
	defer s.release()
	if old := s.status.target; old != nil && old.Team != t.Team {
		return api.Synced{}, fmt.Errorf(`this project is in team %s; run "daybook sync leave" first`, old.Team)
	}
	h, err := dial(ctx, t, s.notify)
	if err != nil {
		return api.Synced{}, err
	}
	device := s.Journal.Device()
	c := cursor{Device: device}
	if err = h.do(ctx, h.bindWithRetry); err == nil {
		err = errors.Join(c.write(s.Dir), h.write(device))
	}
	if err != nil {
		h.conn.Close()
		return api.Synced{}, err
	}
	s.use(h)
	s.setTeam(new(h.target), c)
	done, err := s.syncWithRetry(ctx)
	if err != nil {
		err = fmt.Errorf("joined team %s, but could not sync yet: %w", t.Team, err)
	}
	return done, err
}

// bindWithRetry finds or creates the stream, and waits for a cluster to elect a leader if need be.
func (h *hub) bindWithRetry(ctx context.Context) error {
	return retryDuringElection(ctx, func() (bool, error) {
		_, err := h.bind(ctx)
		return isPermanent(explain(err)), err
	})
}

// Leave forgets the team, and returns the status as it was. The memories stay, here and on the hub.
func (s *Syncer) Leave(ctx context.Context) (api.TeamStatus, error) {
	if err := s.acquire(ctx); err != nil {
		return api.TeamStatus{}, err
	}
	defer s.release()
	status, err := s.Status(ctx)
	if err != nil {
		return status, err
	}
	// The cursor goes first, or it could lead a copy back to its original's team.
	for _, path := range []string{filepath.Join(s.Dir, cursorFile), targetPath(s.Journal.Device())} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return status, err
		}
	}
	s.use(nil)
	s.setTeam(nil, cursor{})
	s.Notices.Clear(outOfStep)
	s.Notices.ClearGroup(oversized)
	status.Joined, status.Connected = false, false
	return status, nil
}

// resetDeviceID gives the journal a new device id, because another journal has pushed under the old one.
func (s *Syncer) resetDeviceID() error {
	old := s.Journal.Device()
	if err := s.Journal.ResetDeviceID(); err != nil {
		return fmt.Errorf("%w, and could not become a new device: %w", errCopied, err)
	}
	if err := s.status.target.write(s.Journal.Device()); err != nil {
		return err
	}
	s.Notices.Post("Another journal has synced under this one's name, so one is a copy of the other. This one is now a new device. Nothing was lost.")
	return os.Remove(targetPath(old))
}
