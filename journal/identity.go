package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/inode"
)

const (
	identityFile = "identity.json"
	backupExt    = ".daybook"
	ownerExt     = ".json" // beside a backup: the identity of the journal that writes it
)

// An identity is kept in the journal directory, and beside the backup in each home that has opened it.
type identity struct {
	Device string `json:"device"`
	Dir    string `json:"dir"`              // where the journal was when it was last opened
	Inode  uint64 `json:"inode,omitempty"`  // of that directory; the first release did not record it
	Origin string `json:"origin,omitempty"` // see Options.Origin
	// Homes have opened the journal, the latest last. Beside a backup, it lists only that backup's home.
	Homes []home `json:"homes,omitempty"`
}

// A home is one user's data directory on one machine or in one container.
type home struct {
	Host   string `json:"host,omitempty"`
	Backup string `json:"backup"`
}

// identify decides which device id the journal writes under, and records that this home has opened it.
func (j *Journal) identify() error {
	stored := readIdentity(j.identityPath())
	device, err := events.ParseID(stored.Device)
	switch {
	case err != nil, stored.existsElsewhere(j.opts.Dir), j.owner(device).existsElsewhere(j.opts.Dir):
		// A copy gets a new id, or it and the original would append to one backup.
		stored.Homes, device = nil, j.newDevice()
	case j.owner(device).Device == "":
		device = j.deviceOnArrival(&stored, device)
	}
	j.device, j.backup.path = device, j.besideBackup(device, backupExt)

	before := j.owner(device).Homes // the host's name may have changed since
	here := j.home()
	isHere := func(h home) bool {
		return h == here || slices.Contains(before, h) || h == home{Backup: filepath.Base(here.Backup)}
	}
	if len(stored.Homes) > 0 {
		j.returned = !isHere(stored.Homes[len(stored.Homes)-1])
		j.fresh = j.fresh || j.owner(device).Device == "" && !slices.ContainsFunc(stored.Homes, isHere)
	}
	j.otherHomes = slices.DeleteFunc(stored.Homes, isHere)

	_ = j.writeOwner() // the backup beside it fails too, and that is reported
	if err := j.writeIdentity(); device.String() != stored.Device {
		return err
	}
	return nil
}

// deviceOnArrival chooses the id in a home that has no backup under the journal's last one. The journal may
// be shared with another home, as a host's is with a container, or it may be a copy from another machine.
func (j *Journal) deviceOnArrival(stored *identity, last events.ID) events.ID {
	same := stored.Dir == j.opts.Dir
	if here := inode.Of(j.opts.Dir).Number; here != 0 && stored.Inode != 0 {
		same = here == stored.Inode
	}
	if len(stored.Homes) == 0 && !same { // the first release did not say where its backup is
		stored.Homes = []home{{Backup: stored.Device + backupExt}}
	}
	// Some mounts number inodes anew. Each home then keeps the id that it got when it first saw the journal.
	for _, b := range slices.Backward(j.abandonedHere()) {
		head, _, err := b.head()
		if err == nil && head.Seq > 0 && (checkpoint{Head: head}).isIn(j.streamReplica()) {
			return b.device
		}
	}
	if same {
		return last
	}
	return j.newDevice()
}

func (j *Journal) newDevice() events.ID {
	j.fresh = true
	_ = os.Remove(j.checkpointPath()) // if it was copied from a running journal, it may be ahead of the stream's files
	return events.ID(ulid.Make())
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
	old, oldBackup := j.device, j.backup.path
	j.device = events.ID(ulid.Make())
	j.backup.path = j.besideBackup(j.device, backupExt)
	if err := j.writeIdentity(); err != nil {
		j.device, j.backup.path = old, oldBackup
		return err
	}
	if err := os.Rename(oldBackup, j.backup.path); err != nil {
		return err
	}
	return errors.Join(j.writeOwner(), os.Remove(j.besideBackup(old, ownerExt)))
}

func (j *Journal) identityPath() string { return filepath.Join(j.opts.Dir, identityFile) }

func (j *Journal) besideBackup(device events.ID, ext string) string {
	return filepath.Join(j.opts.BackupDir, device.String()+ext)
}

// owner returns what this home knows of the journal that writes under a device id.
func (j *Journal) owner(device events.ID) identity {
	return readIdentity(j.besideBackup(device, ownerExt))
}

func (j *Journal) home() home {
	host, _ := os.Hostname() // it only helps the user to find the backup
	return home{Host: host, Backup: j.backup.path}
}

func (j *Journal) identity(others []home) identity {
	return identity{
		Device: j.device.String(), Dir: j.opts.Dir, Inode: inode.Of(j.opts.Dir).Number, Origin: j.opts.Origin,
		Homes: append(slices.Clone(others), j.home()),
	}
}

func (j *Journal) writeIdentity() error { return j.identity(j.otherHomes).write(j.identityPath()) }
func (j *Journal) writeOwner() error {
	return j.identity(nil).write(j.besideBackup(j.device, ownerExt))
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

// write leaves a file alone that already says the same, which spares most starts two syncs.
func (id identity) write(path string) error {
	data, err := json.Marshal(id)
	if err != nil {
		return err
	}
	if old, _ := os.ReadFile(path); bytes.Equal(old, data) {
		return nil
	}
	return durable.WriteFile(path, data, 0o600)
}

func readIdentity(path string) (id identity) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &id) // an unreadable identity is no identity
	}
	return id
}
