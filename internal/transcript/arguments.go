package transcript

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Arguments are those of a tool's call, by name.
type Arguments map[string]json.RawMessage

// Text returns an argument that is a string, or "".
func (a Arguments) Text(name string) (value string) {
	_ = json.Unmarshal(a[name], &value) // any other leaves it empty
	return value
}

// Short returns the arguments as name=value. It leaves out lists, objects and long texts whole, since a secret
// is not recognised once it has been cut.
func (a Arguments) Short() string {
	const longest = 300
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if raw := a[name]; len(raw) <= longest && raw[0] != '[' && raw[0] != '{' {
			pairs = append(pairs, name+"="+cmp.Or(a.Text(name), string(raw)))
		}
	}
	return strings.Join(pairs, " ")
}
