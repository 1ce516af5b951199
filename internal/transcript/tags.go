package transcript

import "daybook/internal/secrets"

// RecallTags is a pattern for the names of the tags around recalled memories. What stands inside them is
// nobody's own words.
const RecallTags = `memory[-_](?:context|draft|note)s?`

// Public returns text without what stands inside <private> tags. A tag that is never closed hides
// all that follows it.
func Public(text string) string { return secrets.Private.Replace(text, "") }
