package spool

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"daybook/internal/host"
)

// A Missed is the start or end of a session or subagent that no service took in when it happened.
type Missed struct {
	host.Event
	// Payload is set in place of most of Event by the first release, which spooled the host's own form.
	Payload json.RawMessage `json:"input,omitempty"`

	file string
}

func missedDir(journalDir string) string { return filepath.Join(dir(journalDir), "agents") }

// PutMissed keeps the ids, paths and time of an event, since a hook cannot redact its text.
func PutMissed(journalDir string, e *host.Event) error {
	_, err := put(missedDir(journalDir), e.At, host.Event{
		Kind: e.Kind, Host: e.Host, At: e.At, Session: e.Session, Subagent: e.Subagent, Transcript: e.Transcript, Start: e.Start,
	})
	return err
}

// ListMissed returns the missed events, oldest first. dialect is that of the first release's host.
func ListMissed(journalDir string, dialect host.Dialect) (missed []Missed) {
	for file, m := range list[Missed](missedDir(journalDir)) {
		if m.Payload != nil {
			at := m.At
			m.Event, _, _ = dialect.Decode(bytes.NewReader(m.Payload), "") // an event of no kind is ignored
			m.At = at
		}
		m.file = file
		missed = append(missed, m)
	}
	return missed
}

// Remove takes a listed event off the spool. One that stays is only looked at again.
func (m *Missed) Remove() { _ = os.Remove(m.file) }
