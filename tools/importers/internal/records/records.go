// Package records reads memories that already have daybook's schema: the files of a claude-memory
// store, and the JSON Lines of an export, which it also writes. They keep every field.
//
// A memory is known by its category, id and creation time, not by where it was read. So a project's
// store, a copy of it and its export are all the same items.
package records

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"daybook/events"
	"daybook/internal/api"
	"daybook/tools/importers/internal/source"
)

func item(name string, r *events.Record, notes events.Notes) source.Item {
	r.Title = cmp.Or(events.IndexText(r.Title), r.ID) // claude-memory allows an empty one
	notes.Source = r.Name() + "@" + r.CreatedAt
	if r.ID == "" || r.CreatedAt == "" {
		sum := sha256.Sum256(r.JSON()) // written by hand, so it is only known by what it says
		notes.Source = fmt.Sprintf("%s@%x", r.Category, sum[:8])
	}
	r.UpdatedAt = cmp.Or(r.UpdatedAt, r.CreatedAt)
	return source.Item{Name: name, Portable: api.Portable{Record: r, Notes: notes}}
}
