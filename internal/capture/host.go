package capture

import (
	"context"

	"daybook/internal/host"
	"daybook/internal/model"
	"daybook/internal/transcript"
)

// A Host is what capture needs of the adapter for a coding agent.
type Host interface {
	host.Dialect
	transcript.Format
	// CanAsk reports whether the host's own client can be found with a login.
	CanAsk(login host.Login) bool
	// Ask has that client put one question to a model, without tools or hooks.
	Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error)
}
