package client

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Locks in the journal directory. The kernel releases a lock when its holder dies, so none is ever stale.
const (
	serviceLock = "service.lock" // held by the service for as long as it lives
	startLock   = "start.lock"   // held by the one client that is starting it
	busyLock    = "busy.lock"    // shared by services while they are not listening
	keepLock    = "keep.lock"    // shared by the clients that use the personal store
)

// Lock returns the lock that makes a process the service of dir.
func Lock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, serviceLock)) }

// BusyLock returns the lock that a service shares whenever it has no socket, as while it repairs the journal.
// Clients wait for such a service, and give up at once on any other that they cannot reach.
func BusyLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, busyLock)) }

// Running reports whether any process holds the journal in dir.
func Running(dir string) bool { return isLocked(dir, serviceLock, (*flock.Flock).TryRLock) }

// busy reports whether a service is starting, stopping or opening its journal again.
func busy(dir string) bool {
	return isLocked(dir, startLock, (*flock.Flock).TryRLock) || isLocked(dir, busyLock, (*flock.Flock).TryLock)
}

func isLocked(dir, name string, try func(*flock.Flock) (bool, error)) bool {
	lock := flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := try(lock)
	return !free && err == nil
}
