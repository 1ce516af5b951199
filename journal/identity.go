package journal

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/durable"
)

const identityFile = "identity.json"

type identity struct {
	Device string `json:"device"`
	Dir    string `json:"dir"` // where the journal was when it was last opened
}

// identify returns the device that the journal in dir writes as, and whether it is new. A moved
// journal stays the same device. A copy becomes another, or both would append to one backup.
func identify(dir string) (device events.ID, fresh bool, err error) {
	id := readIdentity(dir)
	device, err = events.ParseID(id.Device)
	if err == nil && id.Dir == dir {
		return device, false, nil
	}
	if fresh = err != nil || isCopy(dir, id); fresh {
		device = events.ID(ulid.Make())
	}
	data, err := json.Marshal(identity{device.String(), dir})
	if err != nil {
		return device, fresh, err
	}
	return device, fresh, durable.WriteFile(filepath.Join(dir, identityFile), data, 0o600)
}

// isCopy reports whether the journal that id describes is still in its old place, and is not dir
// under another name.
func isCopy(dir string, id identity) bool {
	here, err := os.Stat(dir)
	if err != nil {
		return false
	}
	there, err := os.Stat(id.Dir)
	return err == nil && !os.SameFile(here, there) && readIdentity(id.Dir).Device == id.Device
}

func readIdentity(dir string) (id identity) {
	if data, err := os.ReadFile(filepath.Join(dir, identityFile)); err == nil {
		_ = json.Unmarshal(data, &id) // an unreadable identity is no identity
	}
	return id
}
