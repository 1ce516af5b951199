// Package personal joins the user's personal store to the projects, which never open or lock its journal.
//
// The store's service publishes a bulletin: one file with all that can be recalled. Each project's service reads it,
// and keeps it in memory alone, so an erasure has no copy to reach. In the other direction, capture leaves its
// proposals in an inbox, which the store's service empties when it next runs.
package personal

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/pack"
	"daybook/projections/state"
)

// bulletinDir, in the store's root, holds the bulletin and nothing else.
const bulletinDir = "bulletin"

func bulletinPath(root string) string { return filepath.Join(root, bulletinDir, "memories") }

// A Bulletin is what projects know of the personal store.
type Bulletin struct {
	Memories []*events.Memory `json:"memories"` // the active ones, and those that they superseded
	Held     []events.ID      `json:"held"`     // the events that held a proposal for review
	Vectors  int              `json:"vectors"`  // their number, so that the file changes when they do
}

// BulletinOf returns the bulletin of a state whose memories have the given number of vectors.
func BulletinOf(s *state.State, vectors int) Bulletin {
	d := Bulletin{Vectors: vectors}
	d.Memories = s.Sorted(func(m *events.Memory) bool {
		return s.Current(m) != nil && m.Record.Category != events.CategorySessionSummary
	})
	for _, held := range s.Held() {
		d.Held = append(d.Held, held.Ref.ID)
	}
	return d
}

// Published reports whether the store at root has published this very bulletin.
func (d Bulletin) Published(root string) bool {
	data, err := pack.Marshal(d)
	old, _ := os.ReadFile(bulletinPath(root)) // one that cannot be read differs
	return err == nil && bytes.Equal(data, old)
}

// Publish replaces the bulletin of the store at root.
func (d Bulletin) Publish(root string) error {
	data, err := pack.Marshal(d)
	if err != nil {
		return err
	}
	return durable.WriteFile(bulletinPath(root), data, 0o600)
}

// Withdraw removes the bulletin, with any that a killed service left half written.
func Withdraw(root string) error { return os.RemoveAll(filepath.Join(root, bulletinDir)) }

func readBulletin(root string) (d Bulletin, err error) {
	data, err := os.ReadFile(bulletinPath(root))
	if err != nil {
		return d, err
	}
	if err := pack.Unmarshal(data, &d); err != nil {
		return Bulletin{}, err
	}
	for _, m := range d.Memories {
		if m == nil || m.Record == nil {
			return Bulletin{}, errors.New("a memory has no record")
		}
	}
	return d, nil
}

// sameVersion reports whether two looks at a file, which is only ever replaced whole, saw the same one.
func sameVersion(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}
