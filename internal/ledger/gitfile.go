package ledger

import (
	"bytes"
	"strings"

	"daybook/events"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/projections/views"
)

// placeAt returns the place that a path from the top of a worktree names, if any.
func placeAt(path string) (views.Place, bool) {
	folder, name, _ := strings.Cut(strings.TrimPrefix(path, project.MemoryDir+"/"), "/")
	slug, isJSON := strings.CutSuffix(name, ".json")
	for _, category := range events.Categories() {
		if category.Folder() == folder {
			return views.Place{Category: category, Slug: slug}, isJSON && events.IsSlug(slug)
		}
	}
	return views.Place{}, false
}

// parseRedacted returns the record in a file without its secrets, and the rules that found any.
func parseRedacted(data []byte, place views.Place) (r *events.Record, redacted []string, err error) {
	if r, err = events.ParseView(data, place.Category, place.Slug); err != nil {
		return nil, nil, err
	}
	redacted = secrets.Redact(r)
	r.ID = place.Slug
	return r, redacted, nil
}

// fileAt returns the file at a place in the worktree at top, or nil.
func fileAt(top string, place views.Place) []byte {
	tree := views.Open(top)
	defer tree.Close()
	data, _ := tree.Read(place)
	return data
}

// sameText reports whether two files are equal but for the line ends, which git may convert.
func sameText(a, b []byte) bool {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return a != nil && b != nil && bytes.Equal(unix(a), unix(b))
}
