// Package oldjournal writes events without redacting them, as a release with weaker rules for secrets did. Tests
// build such a journal at run time, so that no fixture holds anything that looks like a secret.
package oldjournal

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
	"daybook/journal"
)

// A Journal is a sandbox's journal, open while no service runs.
type Journal struct {
	events.Command
	t       *testing.T
	journal *journal.Journal
}

// Write lets write fill the journal of a sandbox whose service has not started yet.
func Write(t *testing.T, s *sandbox.Sandbox, write func(*Journal)) {
	j, err := journal.Open(t.Context(), journal.Options{Dir: s.Path(".git/daybook"), BackupDir: filepath.Join(t.TempDir(), "backups")})
	require.NoError(t, err)
	defer j.Close()
	write(&Journal{events.Command{Actor: events.Actor{Kind: events.ActorUser, Name: "Ann"}, Now: events.At(sandbox.Epoch)}, t, j})
}

// Append commits an event, and returns it as it was stored.
func (j *Journal) Append(e events.Event) events.Event {
	batch := []events.Event{e}
	require.NoError(j.t, j.journal.Append(j.t.Context(), batch))
	return batch[0]
}

// Record returns the record that a sentence is saved as.
func (j *Journal) Record(category events.Category, sentence string) *events.Record {
	r, err := events.FromSentence(category, sentence)
	require.NoError(j.t, err)
	require.NoError(j.t, r.Tidy())
	return r
}

// Save proposes a sentence with its evidence, and creates the memory.
func (j *Journal) Save(category events.Category, sentence string, notes events.Notes, evidence ...string) *events.Memory {
	r := j.Record(category, sentence)
	proposal := j.Append(j.Propose(r, notes, events.Proposal{Evidence: evidence}))
	e := j.Create(r, r.TitleSlug(), notes)
	e.Cause, e.Body.CauseSeq = proposal.ID, proposal.Seq
	e = j.Append(e)
	return events.Apply(nil, &e)
}
