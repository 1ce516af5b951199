package transcript

import (
	"strings"

	"daybook/internal/secrets"
)

// inserted marks what the client, a hook or a forger put into someone's message.
var inserted = secrets.NewTag(`system-reminder|memory[-_](?:context|draft|note)s?|ide_selection|ide_opened_file`)

// Public returns text without what stands inside <private> tags. A tag that is never closed hides
// all that follows it.
func Public(text string) string { return secrets.Private.Replace(text, "") }

// Said returns a message of the person or the assistant as an Entry has it.
func Said(text string) string { return strings.TrimSpace(inserted.Replace(Public(text), "")) }
