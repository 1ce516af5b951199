package capture

import (
	"context"

	"daybook/internal/host"
	"daybook/internal/model"
	"daybook/internal/project"
	"daybook/internal/transcript"
)

// A Host is what capture needs of the adapter for a coding agent.
type Host interface {
	host.Dialect
	transcript.Format
	// Locate returns where the transcript that was at path is now.
	Locate(path string) string
	// Check finds out, if it still can, whether a part of a login that is not checked is hidden.
	Check(login host.Login) host.Login
	// Distinct reports whether a login's fingerprint tells it from those of other accounts.
	Distinct(login host.Login) bool
	// CanAsk reports whether the host's own client can be found with a login.
	CanAsk(login host.Login) bool
	// Ask has that client put one question to a model, without tools or hooks.
	Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error)
	// Instructions returns the files that the host itself gives the model, in a session that starts in p.Launch.
	Instructions(p project.Project, login host.Login) []host.Instruction
}
