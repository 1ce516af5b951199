package api

import (
	"fmt"
	"slices"
	"strings"

	"daybook/events"
)

// EventTypes returns the types that some names stand for, such as "memory.retired", "retired" or "memory".
// It refuses a name that matches nothing, since an empty trail would look like an answer.
func EventTypes(names []string) (types []events.Type, err error) {
	for _, name := range names {
		name, before := strings.TrimRight(strings.ToLower(name), ".*"), len(types)
		var known []string
		for _, t := range events.Types() {
			known = append(known, string(t))
			if name == string(t) || slices.Contains(strings.Split(string(t), "."), name) {
				types = append(types, t)
			}
		}
		if len(types) == before {
			return nil, fmt.Errorf("unknown event type %q; the types are %s", name, strings.Join(known, ", "))
		}
	}
	return types, nil
}
