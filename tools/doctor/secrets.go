package doctor

import (
	"strings"

	"daybook/internal/api"
)

func (e *exam) secrets(stored []api.StoredSecret) string {
	for _, s := range stored {
		rules := strings.Join(s.Rules, ", ")
		switch {
		case s.Memory == "":
			e.note(warning, "daybook erase "+s.Event+" --yes", "Event %s (%s) holds a secret (%s).", s.Event, s.Type, rules)
		case s.Current:
			e.note(warning, eraseMemory(s), "%s holds a secret (%s).", s.Memory, rules)
		default:
			e.note(warning, eraseMemory(s), "%s holds a secret (%s) in an earlier revision or a draft.", s.Memory, rules)
		}
	}
	if len(stored) > 0 {
		e.note(warning, "", "Rotate each secret: git or a teammate may have it. A fix keeps an active memory's masked text, but not its id or its revisions.")
	}
	return "the journal holds none"
}

// eraseMemory returns the shell commands that erase a memory and, if it is active, save its masked text again.
// If either step fails, they print that text, so that it is not lost.
func eraseMemory(s api.StoredSecret) string {
	erase := "daybook erase " + s.Memory + " --yes"
	if !s.Active {
		return erase
	}
	return "kept=$(daybook show " + s.Memory + " --json) && { " + erase + ` && printf %s "$kept" | daybook save - || printf '%s\n' "$kept"; }`
}
