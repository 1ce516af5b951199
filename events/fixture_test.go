package events

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const sampleDecision = `{
  "category": "decision", "title": "Use PostgreSQL", "tags": ["storage"], "related_files": ["schema.sql"],
  "content": {"status": "accepted", "context": "Orders span tables", "decision": "PostgreSQL 16", "rationale": ["Transactions"]}
}`

var noon = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

// decisionWith returns sampleDecision with each old text replaced by the new one after it.
func decisionWith(oldNew ...string) []byte {
	return []byte(strings.NewReplacer(oldNew...).Replace(sampleDecision))
}

// A history is one memory that starts as sampleDecision at noon, and is revised once an hour.
type history struct {
	*Memory
	t      testing.TB
	events []Event
}

func newHistory(t testing.TB, moves ...Type) *history {
	h := &history{t: t}
	r, err := ParseRecord([]byte(sampleDecision), "")
	require.NoError(t, err)
	require.NoError(t, r.Tidy())
	h.commit(h.next().Create(r, r.Slug(1), Notes{Cues: []string{"database"}}), nil)
	for _, move := range moves {
		if move == MemoryCleaned {
			h.commit(h.next().Clean(h.Memory))
		} else {
			h.commit(h.next().Move(h.Memory, move))
		}
	}
	return h
}

func (h *history) next() Command {
	return Command{Actor: Actor{Kind: ActorUser}, Now: At(noon.Add(time.Duration(len(h.events)) * time.Hour))}
}

// commit does the journal's part.
func (h *history) commit(e Event, err error) {
	h.t.Helper()
	require.NoError(h.t, err)
	n := len(h.events) + 1
	e.Seq, e.Lamport, e.ID = uint64(n), uint64(n), ID{15: byte(n)}
	h.events, h.Memory = append(h.events, e), Apply(h.Memory, &e)
}

// update decides on a patch, in a project where only schema.sql exists.
func (h *history) update(patch string) (Event, error) {
	wanted, err := h.Record.Patched([]byte(patch))
	if err != nil {
		return Event{}, err
	}
	return h.next().Update(h.Memory, wanted, func(path string) bool { return path != "schema.sql" })
}
