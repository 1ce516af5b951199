package capture

import (
	"maps"
	"slices"
)

// HeldLogins returns the sessions whose logins are in memory.
func (r *Runner) HeldLogins() []string { return slices.Sorted(maps.Keys(r.logins.all())) }
