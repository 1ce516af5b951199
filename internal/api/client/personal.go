package client

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"daybook/internal/project"
)

// personalIdle ends the personal store's service if its last client was killed before it could do so.
const personalIdle = "2s"

// Keep lets the personal store's service stay until release is called. Whoever releases it last, in any process,
// stops it and waits until it is gone. Each call keeps it for its own length, so Keep only spares a run of calls
// from starting it each time. For a project it does nothing, since that service stays by itself.
func Keep(p project.Project) (release func()) {
	if !p.IsPersonal() || CheckOwner(p) != nil {
		return func() {}
	}
	// After a failure here, a call either says what is wrong or leaves a service that soon exits by itself.
	_ = os.MkdirAll(p.JournalDir, 0o700)
	lock := flock.New(filepath.Join(p.JournalDir, keepLock))
	_ = lock.RLock()
	return func() {
		defer lock.Close()
		_ = lock.Unlock()
		if last, _ := lock.TryLock(); last {
			_, _ = Stop(p.JournalDir)
		}
	}
}
