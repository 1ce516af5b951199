// Package modelcache owns the embedding model's file in the user's cache: it fetches, checks and removes it.
//
// The file appears whole or not at all, and is never changed in place, so a process that has it mapped is not hurt by
// a pull or a removal. Only Pull uses the network.
package modelcache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/embedding/minilm"
	"daybook/internal/project"
)

const (
	// lockName is the file whose lock a pull or a removal holds. The kernel releases it if that process is killed.
	lockName = "lock"
	// downloadName is the folder of the published files. It stays after a failed pull, for the next to resume.
	downloadName = "download"
)

// A Cache is the folder that holds the model.
type Cache struct {
	Dir string
}

// User returns the cache that all of this user's projects share.
func User() Cache { return Cache{Dir: filepath.Join(project.CacheDir(), "model")} }

// Path returns where the file for minilm.Open is, once it has been pulled. A build with another format uses another name.
func (c Cache) Path() string { return filepath.Join(c.Dir, minilm.ID+".bin") }

// A State says whether the model can be used.
type State string

// The states of the model. A file that cannot be read counts as damaged.
const (
	Ready   State = "ready"
	Missing State = "missing"
	Damaged State = "damaged"
)

// A Status describes the model in a cache.
type Status struct {
	Model string `json:"model"`
	State State  `json:"state"`
	Path  string `json:"path"`
	// Reason and Fix are empty when the model is ready. Reason is a sentence, and Fix a command.
	Reason string `json:"reason,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

// Status reads the whole file to check it, which takes some tens of milliseconds.
func (c Cache) Status() Status {
	s := Status{Model: minilm.ID, State: Ready, Path: c.Path()}
	model, err := minilm.Open(s.Path)
	if err == nil {
		err = errors.Join(model.Verify(), model.Close())
	}
	switch {
	case err == nil:
		return s
	case errors.Is(err, fs.ErrNotExist):
		s.State, s.Reason = Missing, "The model has not been downloaded."
	default:
		s.State, s.Reason = Damaged, fmt.Sprintf("The model cannot be used: %v.", err)
	}
	s.Fix = "daybook model pull"
	return s
}

// Remove deletes the model, the models of other builds and any unfinished download, and reports whether there were
// any. It first waits for a pull that is running.
func (c Cache) Remove(ctx context.Context) (removed bool, err error) {
	if _, err := os.Stat(c.Dir); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	lock, err := c.lock(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	// The lock's file stays, since another process may be waiting on it.
	return c.removeEntries(func(name string) bool { return name != lockName })
}

func (c Cache) removeEntries(matches func(name string) bool) (removed bool, err error) {
	entries, err := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if matches(entry.Name()) {
			removed = true
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.Dir, entry.Name())))
		}
	}
	return removed, err
}

// lock waits until no other process is changing the cache.
func (c Cache) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.Dir, lockName))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	return lock, nil
}
