package ops

import (
	"context"

	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/notice"
)

// consumerLedger is a consumers.Ledger, which also wants the settings and a way to tell the user.
type consumerLedger struct {
	*ledger.Ledger
	config  *config.Files
	notices notice.Board
}

func (l consumerLedger) Config() *config.Config { return l.config.Load() }
func (l consumerLedger) Tell(text string)       { l.notices.Post(text) }

func (s *Server) consumerLedger() consumerLedger {
	return consumerLedger{s.ledger, s.config, s.notices}
}

// limitsLedger is the consumers.Ledger of enforce, which must not act on the limits of a teammate's branch.
type limitsLedger struct{ consumerLedger }

func (l limitsLedger) Config() *config.Config { return l.Limits(context.Background()) }
