package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// maxSuggestions is how many ids an error names.
const maxSuggestions = 5

// Resolve finds the memory that a person calls id: its id or the start of it, with category/ before it if need be.
func (l *Ledger) Resolve(id string) (m *events.Memory, err error) {
	l.Read(func(s *state.State) { m, err = resolve(s, id) })
	return m, err
}

// ResolveExact is Resolve for a whole id.
func (l *Ledger) ResolveExact(id string) (m *events.Memory, err error) {
	l.Read(func(s *state.State) { m, err = resolveExact(s, id) })
	return m, err
}

func resolve(s *state.State, id string) (*events.Memory, error) {
	m, err := resolveExact(s, id)
	if !errors.Is(err, state.ErrNotFound) {
		return m, err
	}
	name := parseName(id)
	if name.erased(s) { // The id was whole, and must not come to stand for another memory.
		return nil, err
	}
	switch found := name.find(s, func(r *events.Record) bool { return strings.HasPrefix(r.ID, name.slug) }); len(found) {
	case 0:
		return nil, err
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%s is ambiguous; say %s", id, choices(found))
	}
}

// resolveExact is State.Resolve that also knows two other names of a memory: the alias under which it is shown if
// its id spells a secret, and its whole title as an id, which is what the first release called it.
func resolveExact(s *state.State, id string) (*events.Memory, error) {
	name := parseName(id)
	m, err := s.Resolve(id)
	if !errors.Is(err, state.ErrNotFound) || name.erased(s) {
		return m, err
	}
	found := name.find(s, func(r *events.Record) bool {
		return r.TitleSlug() == name.slug || strings.Contains(name.slug, secrets.AliasMark) && secrets.ID(r.ID, r.Title) == name.slug
	})
	if len(found) == 1 {
		return found[0], nil
	}
	if near := name.near(s); len(near) > 0 {
		return nil, fmt.Errorf("%w: %s; did you mean %s?", state.ErrNotFound, id, choices(near))
	}
	return nil, err
}

// A typedName is what a person gave for a memory.
type typedName struct {
	categories []events.Category
	slug       string
}

func parseName(id string) typedName {
	id = strings.ToLower(id)
	prefix, slug, _ := strings.Cut(id, "/")
	if category, err := events.ParseCategory(prefix); err == nil && slug != "" {
		return typedName{[]events.Category{category}, slug}
	}
	return typedName{events.Categories(), id}
}

func (n typedName) erased(s *state.State) bool {
	return slices.ContainsFunc(n.categories, func(c events.Category) bool { return s.Erased(c, n.slug) })
}

func (n typedName) covers(m *events.Memory) bool {
	return slices.Contains(n.categories, m.Record.Category)
}

func (n typedName) find(s *state.State, match func(*events.Record) bool) []*events.Memory {
	return s.Sorted(func(m *events.Memory) bool { return n.covers(m) && match(m.Record) })
}

// near returns the memories that may have been meant: those whose id holds the name, or else those with its words.
func (n typedName) near(s *state.State) []*events.Memory {
	const few = 3
	found := n.find(s, func(r *events.Record) bool { return strings.Contains(r.ID, n.slug) })
	if len(found) > 0 {
		return found
	}
	words := s.Respell(strings.ReplaceAll(n.slug, "-", " "), func(string) bool { return false })
	for _, hit := range s.Search(words, few, n.covers) {
		found = append(found, hit.Memory)
	}
	return found
}

func choices(memories []*events.Memory) string {
	var names []string
	for _, m := range memories[:min(len(memories), maxSuggestions)] {
		names = append(names, secrets.Record(m.Record).Name())
	}
	if more := len(memories) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("one of %d more", more))
	}
	return strings.Join(names, " or ")
}
