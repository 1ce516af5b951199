package claude

import (
	"context"

	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
)

// AnswerLegacy has handle answer a request of the first release's daybook-hook, which relayed Claude
// Code's payloads untranslated. Such a hook stays in use for as long as a plugin folder names it.
func AnswerLegacy(ctx context.Context, r *hookapi.Request, handle host.Handler) (hookapi.Output, error) {
	e := eventOf(&r.Input)
	e.At, e.Launch, e.Plugin = r.At, r.Launch, r.PluginRoot
	e.Unattended, e.Login = r.Unattended, r.Login
	if len(e.Login) > 0 { // that hook made no check, and only the settings can be checked from here
		e.Login = hideFor(e.Login, hiddenBySettings(e.Login, projectSettings(e.Launch)))
	}
	e.Deadline, e.Extended = r.Until, r.Extended
	reply, err := handle(ctx, &e)
	out := outputOf(&e, reply)
	out.ExtendDeadline = reply.ExtendDeadline
	return out, err
}
