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

// resume takes up the membership that the user's configuration has for this journal. A copy is another
// device, and inherits that of its original if the same user joined it.
func (s *Syncer) resume() {
	device, c := s.Journal.Device(), readCursor(s.Dir)
	t, err := readTarget(device)
	if errors.Is(err, fs.ErrNotExist) {
		if c.Device.IsZero() {
			return
		}
		if t, err = readTarget(c.Device); err == nil {
			err = t.write(device)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = errors.New(`its journal was in a team that your own configuration does not have; run "daybook sync join" or "daybook sync leave"`)
		}
	}
	if err != nil {
		s.standing.err = err
		s.Notices.Raise("membership", "This project is not syncing: "+err.Error())
		return
	}
	s.enter(&t, c)
}

// enter starts on a team, or with nil on none.
func (s *Syncer) enter(t *target, c cursor) {
	if s.pass = nil; t != nil {
		s.pass = newPass(s.Local, c)
		s.ring()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.standing = standing{target: t, cursor: c}
}

// Join checks that the target can be used, keeps it, and syncs.
func (s *Syncer) Join(ctx context.Context, wanted api.Target) (api.Synced, error) {
	t := target(wanted)
	if err := errors.Join(t.tidy(), s.Journal.ReadOnly()); err != nil {
		return api.Synced{}, err
	}
	if err := s.take(ctx); err != nil {
		return api.Synced{}, err
	}
	defer s.release()
	if old := s.standing.target; old != nil && old.Team != t.Team {
		return api.Synced{}, fmt.Errorf(`this project is in team %s; run "daybook sync leave" first`, old.Team)
	}
	h, err := dial(ctx, t, s.ring)
	if err != nil {
		return api.Synced{}, err
	}
	device := s.Journal.Device()
	c := cursor{Device: device}
	if err = h.do(ctx, h.admit); err == nil {
		err = errors.Join(c.write(s.Dir), h.write(device))
	}
	if err != nil {
		h.conn.Close()
		return api.Synced{}, err
	}
	s.use(h)
	s.enter(new(h.target), c)
	done, err := s.insist(ctx)
	if err != nil {
		err = fmt.Errorf("joined team %s, but could not sync yet: %w", t.Team, err)
	}
	return done, err
}

// admit finds or creates the stream, once a cluster has a leader.
func (h *hub) admit(ctx context.Context) error {
	return outlastElection(ctx, func() (bool, error) {
		_, err := h.bind(ctx)
		return isLasting(explain(err)), err
	})
}

// Leave forgets the team, and returns the status as it was. The memories stay, here and on the hub.
func (s *Syncer) Leave(ctx context.Context) (api.TeamStatus, error) {
	if err := s.take(ctx); err != nil {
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
	s.enter(nil, cursor{})
	status.Joined, status.Connected = false, false
	return status, nil
}

// disown gives up a device id under which another journal has pushed.
func (s *Syncer) disown() error {
	old := s.Journal.Device()
	if err := s.Journal.Disown(); err != nil {
		return fmt.Errorf("%w, and could not become a new device: %w", errCopied, err)
	}
	if err := s.standing.target.write(s.Journal.Device()); err != nil {
		return err
	}
	s.Notices.Post("Another journal has synced under this one's name, so one is a copy of the other. This one is now a new device. Nothing was lost.")
	return os.Remove(targetPath(old))
}
