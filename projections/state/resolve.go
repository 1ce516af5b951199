package state

import (
	"errors"
	"fmt"
	"strings"

	"daybook/events"
)

// ErrNotFound is returned by Resolve for a well-formed id that no memory has.
var ErrNotFound = errors.New("no such memory")

// Resolve finds the memory that a person calls id: a slug, or category/slug.
func (s *State) Resolve(id string) (*events.Memory, error) {
	categories, slug := events.Categories(), strings.ToLower(id)
	if prefix, rest, ok := strings.Cut(slug, "/"); ok {
		if category, err := events.ParseCategory(prefix); err == nil {
			categories, slug = []events.Category{category}, rest
		}
	}
	if !events.IsSlug(slug) {
		return nil, fmt.Errorf("invalid id %q: an id is made of a-z, 0-9 and hyphens, with category/ before it if need be", id)
	}

	var found *events.Memory
	var names []string
	for _, category := range categories {
		if m := s.At(category, slug); m != nil {
			found, names = m, append(names, m.Record.Name())
		}
	}
	switch len(names) {
	case 0:
		return nil, fmt.Errorf(`%w: %s; "daybook search" and "daybook list --status all" show the ids`, ErrNotFound, id)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%s is ambiguous; say %s", id, strings.Join(names, " or "))
}
