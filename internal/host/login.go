package host

import (
	"slices"
	"strings"
)

// A Login is the variables, as NAME=value, with which a session's client is found and reaches its model.
// It is secret, and is held in memory alone.
type Login []string

// Secrets returns the values that must not be stored or shown to a model.
func (l Login) Secrets() (values []string) {
	const shortest = 8
	for _, variable := range l {
		name, value, _ := strings.Cut(variable, "=")
		secret := func(word string) bool { return strings.Contains(name, word) }
		if len(value) >= shortest && slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "HEADERS"}, secret) {
			values = append(values, value)
		}
	}
	return values
}
