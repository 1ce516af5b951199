package ledger

import (
	"context"
	"fmt"

	"daybook/events"
	"daybook/internal/ledger/erasure"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// FindSecrets reads the whole journal, and returns what has to be erased for it to hold no secret under
// today's rules. Writes go on meanwhile.
func (l *Ledger) FindSecrets(ctx context.Context) ([]erasure.Holder, error) {
	const remembered = 1 << 18 // each revision repeats most of the one before
	scanner := secrets.NewScanner(remembered)
	var upTo uint64
	l.Read(func(s *state.State) { upTo = s.Seq() })
	return erasure.Holders(l.events(ctx, 1, upTo), l.Memory, func(e events.Event) []string {
		e.Actor = events.Actor{} // no erasure reaches it
		return scanner.Scan(&e)
	})
}

// checkRevisable refuses to revise a memory whose id spells a secret. The new revision would mask the title, which
// is the only sign of that, and the id would then be shown and synced.
func checkRevisable(m *events.Memory) error {
	if m == nil || !secrets.InID(m.Record) {
		return nil
	}
	return fmt.Errorf(`%s cannot be changed, since its id was made from a secret; "daybook doctor" gives the commands that erase it and save it again`,
		secrets.ID(m.Record.ID, m.Record.Title))
}

// CheckRevisions refuses a batch that revises a memory which takes no revision. Call it within Read or Write.
func (l *Ledger) CheckRevisions(batch []events.Event) error {
	for i := range batch {
		if e := &batch[i]; e.Type.IsRevision() {
			if err := checkRevisable(l.state.Folded(e.Key)); err != nil {
				return err
			}
		}
	}
	return nil
}
