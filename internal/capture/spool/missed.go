package spool

import (
	"os"
	"path/filepath"

	"daybook/internal/api/hookapi"
)

// A Missed is an event of the agent tracker that no service answered in time.
type Missed struct {
	hookapi.Request
	file string
}

func missedDir(journalDir string) string { return filepath.Join(dir(journalDir), "agents") }

// PutMissed keeps the ids, paths and time of a request, since a hook cannot redact its text.
func PutMissed(journalDir string, r *hookapi.Request) error {
	in := &r.Input
	_, err := put(missedDir(journalDir), r.At, hookapi.Request{At: r.At, Input: hookapi.Input{
		Event: in.Event, Session: in.Session, Transcript: in.Transcript, Source: in.Source,
		AgentID: in.AgentID, AgentType: in.AgentType, AgentTranscript: in.AgentTranscript,
	}})
	return err
}

// ListMissed returns the missed events, oldest first.
func ListMissed(journalDir string) (missed []Missed) {
	for file, r := range list[hookapi.Request](missedDir(journalDir)) {
		missed = append(missed, Missed{r, file})
	}
	return missed
}

// Remove takes a listed event off the spool. One that stays is only looked at again.
func (m *Missed) Remove() { _ = os.Remove(m.file) }
