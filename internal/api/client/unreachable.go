package client

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"daybook/internal/lib/clock"
	"daybook/internal/lib/owner"
	"daybook/internal/project"
)

const (
	// settle is how long a service on this machine may hold its lock without a socket, as it does while it
	// is being killed.
	settle = 250 * time.Millisecond
	// afterMove is how long a service takes to notice that its project was moved, and to exit.
	afterMove = 750 * time.Millisecond
	// shareTimeout is how long a service has to open SharedSocket once it is asked to.
	shareTimeout = 500 * time.Millisecond
)

// An unreachable says why this process can have no service, although it can read the journal.
type unreachable struct{ error }

func (u unreachable) Unwrap() error { return u.error }

// ErrBlocked says that the system refuses this process a unix socket.
var ErrBlocked = errors.New("unix sockets are blocked here, as in an agent's sandbox, so the service cannot be reached; " +
	"use daybook's MCP tools or slash commands, or run this in a terminal of your own")

// CheckOwner returns an error if root is about to write another user's journal, memory files or backups.
func CheckOwner(p project.Project) error {
	return owner.CheckRoot(p.JournalDir, filepath.Join(p.Root, project.MemoryDir), project.DataDir())
}

// CheckFiles returns an error if dir, a part of a journal directory, has files of another user that this one
// cannot use.
func CheckFiles(journalDir, dir string) error {
	f := owner.FindForeign(dir)
	if f == nil {
		return nil
	}
	f.Under = journalDir
	return fmt.Errorf(`%s belongs to %s, who has run daybook here; if the project is yours, run "sudo daybook stop" and then: %s`,
		f.Path, f.Owner, f.Fix())
}

// A search tells a service that will listen soon from one that this process will never reach.
type search struct {
	dir   string
	info  Info      // of the service that has been missed
	since time.Time // its first miss, or zero
}

// missed takes note that the journal is held and l failed. It returns an error if waiting will not help.
func (s *search) missed(l link) error {
	switch {
	case l.blocked():
		return unreachable{ErrBlocked}
	case busy(s.dir), errors.Is(l.err, syscall.EAGAIN), s.mayBeReopening(l.info): // EAGAIN is a full queue of clients.
		s.since = time.Time{}
		return nil
	case s.since.IsZero() || s.info != l.info: // It may have begun to listen since the try.
		s.info, s.since = l.info, time.Now()
		return nil
	case time.Since(s.since) < s.patience(l.info):
		return nil
	case l.info.Root != "" && s.askToShare():
		return nil
	}
	return s.explain(l.info)
}

// patience returns how long a service that cannot be reached is given to exit.
func (s *search) patience(info Info) time.Duration {
	host, _ := os.Hostname()
	switch {
	case info.Host != host || isHidden(info.Socket):
		return 0
	case !info.Serves(s.dir):
		return clock.Allow(afterMove)
	}
	return settle
}

// mayBeReopening covers the first release, which has no busy lock. It removes its socket while it opens
// the journal again, and leaves the socket's folder.
func (s *search) mayBeReopening(info Info) bool {
	return info.Root == "" && !info.apart(s.dir) && !isHidden(info.Socket)
}

func isHidden(socket string) bool {
	_, err := os.ReadDir(filepath.Dir(socket))
	return err != nil
}

// askToShare asks for SharedSocket, and reports whether that is still worth waiting for. The request's
// time is that of its file, so only the first client waits for a socket that cannot cross the mount.
func (s *search) askToShare() bool {
	path := filepath.Join(s.dir, ShareFile)
	if asked, err := os.Stat(path); err == nil {
		return time.Since(asked.ModTime()).Abs() < clock.Allow(shareTimeout) && time.Since(s.since) < clock.Allow(afterMove+shareTimeout)
	}
	return owner.Touch(path) == nil
}

func (s *search) explain(info Info) error {
	if err := CheckFiles(s.dir, s.dir); err != nil {
		return err
	}
	switch {
	case info.PID == 0:
		return unreachable{fmt.Errorf("a process holds the journal, but %s does not say which; try again, or end the process that has %s open",
			InfoFile, filepath.Join(s.dir, serviceLock))}
	case info.apart(s.dir):
		return unreachable{fmt.Errorf(`the journal is held by process %d on host %s, whose socket does not reach this container or machine; `+
			`run this there, or run "daybook stop" there first`, info.PID, info.Host)}
	}
	return unreachable{fmt.Errorf(`the service (process %d) is running, but its socket %s is hidden from this process; `+
		`run this where that folder is visible, or run "daybook stop" there first`, info.PID, info.Socket)}
}
