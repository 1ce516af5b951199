package journal

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/lib/durable"
)

const (
	identityFile = "identity.json"
	backupExt    = ".daybook"
	ownerExt     = ".json" // beside a backup: the identity of the journal that writes it
)

type identity struct {
	Device string `json:"device"`
	Dir    string `json:"dir"`              // where the journal was when it was last opened
	Origin string `json:"origin,omitempty"` // see Options.Origin
}

// identify decides which device id the journal writes under. A moved journal keeps its id. A copy gets a new
// one, or both would append to one backup.
func (j *Journal) identify() (err error) {
	path := filepath.Join(j.opts.Dir, identityFile)
	stored := readIdentity(path)
	j.device, err = events.ParseID(stored.Device)
	ownerPath := func() string { return filepath.Join(j.opts.BackupDir, j.device.String()+ownerExt) }
	owner := readIdentity(ownerPath())
	arrived := stored.Dir != j.opts.Dir && owner.Device == "" // from another machine or another user
	j.fresh = err != nil || arrived || stored.existsElsewhere(j.opts.Dir) || owner.existsElsewhere(j.opts.Dir)
	if j.fresh {
		j.device = events.ID(ulid.Make())
		_ = os.Remove(j.checkpointPath()) // if it was copied from a running journal, it may be ahead of the stream's files
	}
	j.backup.path = filepath.Join(j.opts.BackupDir, j.device.String()+backupExt)
	now := identity{j.device.String(), j.opts.Dir, j.opts.Origin}
	if owner != now {
		_ = now.write(ownerPath()) // the backup beside it fails too, and that is reported
	}
	if stored == now {
		return nil
	}
	if err := now.write(path); j.fresh {
		return err
	}
	return nil
}

// Device returns the id under which the journal writes.
func (j *Journal) Device() events.ID {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.device
}

// ResetDeviceID gives the journal a new device id. It is for a copy that Open cannot detect, such as that of a
// whole machine. The backup stays with the journal.
func (j *Journal) ResetDeviceID() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	device := events.ID(ulid.Make())
	now := identity{device.String(), j.opts.Dir, j.opts.Origin}
	if err := now.write(filepath.Join(j.opts.Dir, identityFile)); err != nil {
		return err
	}
	from, to := filepath.Join(j.opts.BackupDir, j.device.String()), filepath.Join(j.opts.BackupDir, now.Device)
	j.device, j.backup.path = device, to+backupExt
	if err := os.Rename(from+backupExt, to+backupExt); err != nil {
		return err
	}
	return errors.Join(now.write(to+ownerExt), os.Remove(from+ownerExt))
}

// exists reports whether the journal is still where it was last opened.
func (id identity) exists() bool {
	return id.Dir != "" && readIdentity(filepath.Join(id.Dir, identityFile)).Device == id.Device
}

// existsElsewhere reports whether the journal still exists, in a directory other than dir.
func (id identity) existsElsewhere(dir string) bool {
	if id.Dir == dir || !id.exists() {
		return false
	}
	here, _ := os.Stat(dir)
	there, _ := os.Stat(id.Dir)
	return !os.SameFile(here, there)
}

func (id identity) write(path string) error {
	data, err := json.Marshal(id)
	if err != nil {
		return err
	}
	return durable.WriteFile(path, data, 0o600)
}

func readIdentity(path string) (id identity) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &id) // an unreadable identity is no identity
	}
	return id
}

// Orphans returns the continuous backups of journals that are gone, and that were in this directory
// or had the same origin. A repository that was deleted and cloned again has one.
func (j *Journal) Orphans() (paths []string) {
	entries, _ := os.ReadDir(j.opts.BackupDir)
	for _, entry := range entries {
		name, ok := strings.CutSuffix(filepath.Join(j.opts.BackupDir, entry.Name()), ownerExt)
		if !ok {
			continue
		}
		id := readIdentity(name + ownerExt)
		if related := id.Dir == j.opts.Dir || id.Origin != "" && id.Origin == j.opts.Origin; !related || id.exists() {
			continue
		}
		if head, _, err := (&backup{path: name + backupExt}).head(); head.Seq > 0 || isDamage(err) {
			paths = append(paths, name+backupExt)
		}
	}
	return paths
}

// dropOrphan removes a recovered file if it is an orphan. This journal's own backup now has its
// events, and an erasure would not reach the old one.
func (j *Journal) dropOrphan(recovered string) {
	was, _ := os.Stat(recovered)
	for _, path := range j.Orphans() {
		if info, _ := os.Stat(path); os.SameFile(info, was) && os.Remove(path) == nil {
			_ = os.Remove(strings.TrimSuffix(path, backupExt) + ownerExt)
		}
	}
}
