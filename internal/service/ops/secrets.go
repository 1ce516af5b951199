package ops

import (
	"context"

	"daybook/internal/api"
	"daybook/internal/secrets"
)

func (s *Server) findSecrets(ctx context.Context, _ api.None) ([]api.StoredSecret, error) {
	holders, err := s.ledger.FindSecrets(ctx)
	found := make([]api.StoredSecret, len(holders))
	for i, h := range holders {
		found[i] = api.StoredSecret{Event: h.Event.String(), Type: h.Type, Rules: h.Rules}
		if h.Memory != nil {
			shown := secrets.Memory(h.Memory)
			found[i].Memory, found[i].Current, found[i].Active = shown.Record.Name(), shown != h.Memory, shown.Active()
		}
	}
	return found, err
}
