package ledger

import (
	"context"
	"errors"
	"strings"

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

// resolve is State.Resolve that also knows the alias under which a memory is shown if its id spells a secret.
func resolve(s *state.State, id string) (*events.Memory, error) {
	m, err := s.Resolve(id)
	if !errors.Is(err, state.ErrNotFound) || !strings.Contains(id, secrets.AliasMark) {
		return m, err
	}
	for m := range s.All() {
		if alias := secrets.ID(m.Record.ID, m.Record.Title); id == alias || id == string(m.Record.Category)+"/"+alias {
			return m, nil
		}
	}
	return nil, err
}
