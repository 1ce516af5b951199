package transcript

import (
	"regexp"
	"strings"
)

var (
	private = regexp.MustCompile(`(?i)<(/?)\s*(private)(?:\s[^<>]*)?>`)
	// inserted marks what the client, a hook or a forger put into someone's message.
	inserted = regexp.MustCompile(`(?i)<(/?)(system-reminder|memory[-_](?:context|draft|note)s?|ide_selection|ide_opened_file)(?:\s[^<>]*)?>`)
)

// Public returns text without what stands inside <private> tags. A tag that is never closed hides
// all that follows it.
func Public(text string) string { return without(text, private) }

// without removes the elements whose tags match, with all that is nested in them.
func without(text string, tags *regexp.Regexp) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var kept strings.Builder
	depth, resume, open := 0, 0, ""
	for _, at := range tags.FindAllStringSubmatchIndex(text, -1) {
		closes, name := at[3] > at[2], text[at[4]:at[5]]
		switch {
		case depth == 0 && !closes:
			kept.WriteString(text[resume:at[0]])
			depth, open = 1, name
		case depth == 0, !strings.EqualFold(name, open):
		case closes:
			depth, resume = depth-1, at[1]
		default:
			depth++
		}
	}
	if depth == 0 {
		kept.WriteString(text[resume:])
	}
	return kept.String()
}
