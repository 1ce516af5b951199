package ops

import (
	"errors"

	"daybook/events"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

// keepPrivate refuses an agent's text that has a private part, before redaction would mask it: the
// words around that part may give it away, and the agent can write them anew.
// A text that is stored already passes, so that the rest of its memory can still be changed.
func keepPrivate(by events.Actor, wanted secrets.Value, stored ...secrets.Value) error {
	if by.Kind != events.ActorAgent {
		return nil
	}
	private := map[string]bool{}
	wanted.Rewrite(func(text string) string {
		if transcript.Public(text) != text {
			private[text] = true
		}
		return text
	})
	for _, v := range stored {
		v.Rewrite(func(text string) string { delete(private, text); return text })
	}
	if len(private) > 0 {
		return errors.New("nothing was stored: leave out the <private> tags and all that is inside them")
	}
	return nil
}
