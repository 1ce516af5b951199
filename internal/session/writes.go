package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"daybook/events"
	"daybook/internal/host/dialects"
	"daybook/internal/ledger"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// namedWrites is how many writes a notice names before it only counts the rest.
const namedWrites = 5

// agentWrites tells the user what agents have written. The writes come from the ledger, so all that it
// stores is a cursor, and a memory that is erased before the user hears of it is not named.
type agentWrites struct {
	ledger *ledger.Ledger
	path   string // of the file that keeps the cursor

	mu     sync.Mutex
	cursor uint64 // the sequence number of the last write that the user has heard of
}

// openAgentWrites starts at the journal's head where it finds no cursor, or one that is past the head
// because the journal has been restored from a backup.
func openAgentWrites(journalDir string, l *ledger.Ledger) *agentWrites {
	w := &agentWrites{ledger: l, path: filepath.Join(journalDir, "agent-writes-told")}
	text, _ := os.ReadFile(w.path)
	stored, err := strconv.ParseUint(string(text), 10, 64)
	legacy := filepath.Join(journalDir, "agent-writes")
	untold := readLegacyWrites(legacy)
	l.Read(func(s *state.State) {
		w.cursor = s.Seq()
		if err == nil {
			w.cursor = min(w.cursor, stored)
		}
		for _, request := range untold {
			if seq, done := s.Outcome(request); done {
				w.cursor = min(w.cursor, seq-1)
			}
		}
	})
	if err != nil || w.cursor != stored {
		err = w.saveCursor()
	}
	if err == nil {
		_ = os.RemoveAll(legacy) // if it stays, the user hears of those writes twice
	}
	return w
}

// readLegacyWrites returns the requests that the first release had yet to tell the user of. It kept
// their ids in files.
func readLegacyWrites(dir string) (requests []events.ID) {
	files, _ := os.ReadDir(filepath.Join(dir, "notices"))
	for _, file := range files {
		text, _ := os.ReadFile(filepath.Join(dir, "notices", file.Name()))
		for field := range strings.FieldsSeq(string(text)) {
			if id, err := events.ParseID(field); err == nil {
				requests = append(requests, id)
			}
		}
	}
	return requests
}

// saveCursor does not wait for the disk, since the user is waiting for the prompt.
func (w *agentWrites) saveCursor() error {
	return durable.ReplaceFile(w.path, strconv.AppendUint(nil, w.cursor, 10))
}

// take sums up what agents have written since it was last called, in one notice or none.
func (w *agentWrites) take(ctx context.Context) []string {
	untold := w.advance()
	var descriptions []string
	var agent string // who made the last write that is named
	for i, seq := range untold {
		if len(descriptions) == namedWrites {
			descriptions = append(descriptions, "and made "+plain.Count(len(untold)-i, "more write", "more writes"))
			break
		}
		if e, err := w.ledger.Event(ctx, seq); err == nil && !e.Erased {
			description := describeWrite(&e)
			if writer := dialects.Profile(e.Author().Client).Agent; writer != agent {
				agent, description = writer, writer+" "+description
			}
			descriptions = append(descriptions, description)
		}
	}
	if len(descriptions) == 0 {
		return nil
	}
	return []string{fmt.Sprintf(`%s. See "daybook audit --actor agent --since %d".`, strings.Join(descriptions, ", "), untold[0])}
}

// advance returns the writes after the cursor, and moves the cursor past them.
func (w *agentWrites) advance() []uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	untold := w.ledger.AgentWrites(w.cursor)
	if len(untold) > 0 {
		w.cursor = untold[len(untold)-1]
		_ = w.saveCursor() // at worst, the next service tells of these writes again
	}
	return untold
}

// describeWrite completes a sentence that begins with the agent's name.
func describeWrite(e *events.Event) string {
	switch {
	case e.Type == events.MemoryCreated:
		return "saved " + e.Body.Record.Name()
	case e.Body.Rule == events.RuleSuperseded && e.Type == events.MemoryRetired:
		return "superseded " + e.Body.Record.Name()
	case e.Type == events.MemoryWithdrawn:
		return "withdrew a mark on a " + e.Body.Category.Words()
	case e.Type.IsMark():
		return strings.TrimPrefix(string(e.Type), "memory.") + " a " + e.Body.Category.Words()
	case e.Type.IsRevision():
		return strings.TrimPrefix(string(e.Type), "memory.") + " " + e.Body.Record.Name()
	case e.Type == events.MemoryCued:
		return "gave cues to a " + e.Body.Category.Words()
	case e.Type == events.MemoryHeld:
		return `proposed a memory that waits for "daybook review"`
	case e.Body.Setting != nil:
		return "set " + e.Body.Setting.Key + " to " + plain.Clip(e.Body.Setting.Value, 40)
	}
	return "changed the project's memory"
}
