package recall

import (
	"cmp"
	"strings"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// Digest returns what each of a project's standing rules asks for, the most binding first, for a file that agents
// load. It leaves out those that the file has already, and those that hold a secret or have held one.
func Digest(s *state.State, cfg *config.Config, file Loaded) (rules []string) {
	keep := Filter(cfg)
	for _, m := range standingRules(s, func(m *events.Memory) bool { return keep(m) && !file.has(m) }) {
		r := secrets.Memory(m).Record
		if text := plain.Text(cmp.Or(r.Statement(), r.Title)); !strings.Contains(text, secrets.Mask) {
			rules = append(rules, strings.ReplaceAll(text, "\r", ""))
		}
	}
	return rules
}
