package team

import (
	"encoding/json"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/version"
	"daybook/journal"
)

const (
	cursorFile = "team.json"
	// keptRefusals is how many of the events that were set aside are listed. The stream keeps them all.
	keptRefusals = 100
)

// A cursor is how far a journal and a hub were found to agree. It is kept in the journal directory,
// and holds no memory's text.
type cursor struct {
	Device  events.ID    `json:"device"`  // the journal's device id; a copy of the journal finds its team by this
	Journal journal.Head `json:"journal"` // a head that includes every pulled event
	Stream  int64        `json:"stream"`  // when the stream was created, in nanoseconds
	Pulled  position     `json:"pulled"`  // the last message that was read
	Pushed  uint64       `json:"pushed"`  // the last event of the journal that was looked at
	Swept   uint64       `json:"swept"`   // the last erasure of ours for which the whole stream was read

	// Synced is when they last agreed. While it is zero, the hub may lack any event, not just a new one.
	Synced events.Instant `json:"synced"`

	// Unwraps is unset in the cursor of a release that passed over wrapped events, and sent none.
	Unwraps bool `json:"unwraps"`

	Refused  int             `json:"refused"`
	SetAside []api.SetAside  `json:"set_aside"`
	Build    version.Version `json:"build"` // the build that refused them; another build checks them again
}

// readCursor returns the zero cursor for a file that is missing or damaged.
func readCursor(dir string) (c cursor) {
	if data, err := os.ReadFile(filepath.Join(dir, cursorFile)); err != nil || json.Unmarshal(data, &c) != nil {
		return cursor{}
	}
	return c
}

func (c *cursor) write(dir string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return durable.ReplaceFile(filepath.Join(dir, cursorFile), data)
}

func (c *cursor) setAside(item api.SetAside) {
	c.Refused++
	c.SetAside = append(c.SetAside[max(0, len(c.SetAside)+1-keptRefusals):], item)
}
