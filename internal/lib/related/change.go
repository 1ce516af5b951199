package related

import (
	"fmt"
	"strings"
)

// A Change is what has become of a related file since its memory was saved.
type Change struct {
	Path    string `json:"path"`
	Gone    bool   `json:"gone,omitempty"`
	Percent int    `json:"changed_percent,omitempty"` // of its lines
}

// Describe puts changes into words.
func Describe(changes []Change) string {
	clauses := make([]string, len(changes))
	for i, c := range changes {
		clauses[i] = c.Path + " is gone"
		if !c.Gone {
			clauses[i] = fmt.Sprintf("%d%% of %s has changed", c.Percent, c.Path)
		}
	}
	return strings.Join(clauses, "; ")
}
