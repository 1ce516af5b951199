package threeway

import (
	"encoding/json"
	"slices"
	"strings"

	"daybook/events"
)

const statusField, contentPrefix = "record_status", "content."

// fields holds the JSON of each field in which a record says something. An unset one is absent.
type fields map[string]string

// fieldsOf returns no fields for nil.
func fieldsOf(r *events.Record) fields {
	all := fields{}
	if r != nil && len(r.Topics()) == 0 { // A file may leave out the tag that stands for none.
		plain := *r
		plain.Tags = nil
		r = &plain
	}
	for _, d := range events.Compare(nil, r) {
		all[d.Field] = string(d.New)
	}
	return all
}

// differing returns the names of the fields that are not the same in both.
func differing(a, b fields) (names []string) {
	for name, value := range a {
		if b[name] != value {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, ok := a[name]; !ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Same reports whether two records say the same, whatever their times and their own lines of history.
func Same(a, b *events.Record) bool {
	return a != nil && b != nil && len(differing(fieldsOf(a), fieldsOf(b))) == 0
}

// Transplant returns onto with the change that turned before into after. A field that the change touched gets its new
// value, whatever onto had there.
func Transplant(onto, before, after *events.Record) *events.Record {
	r := overlay(onto, after, differing(fieldsOf(before), fieldsOf(after)))
	if before != nil && after.UpdatedAt != before.UpdatedAt {
		r.UpdatedAt = after.UpdatedAt
		r.TimesUpdated += max(0, after.TimesUpdated-before.TimesUpdated)
		for _, line := range after.Changes {
			if !hasLine(before, line) && !hasLine(r, line) {
				r.Changes = append(r.Changes, line)
			}
		}
		r.Changes = r.Changes[max(0, len(r.Changes)-maxLines):]
	}
	return r
}

// maxLines is how many lines of its own history a record holds.
const maxLines = 50

func hasLine(r *events.Record, line events.Change) bool {
	return slices.ContainsFunc(r.Changes, func(c events.Change) bool { return c.Date == line.Date && c.Summary == line.Summary })
}

// overlay returns a copy of r that has the named fields of from.
func overlay(r, from *events.Record, names []string) *events.Record {
	r, from = r.Clone(), from.Clone()
	values, content := fieldsOf(from), map[string]json.RawMessage{}
	for _, name := range names {
		switch name {
		case statusField:
			r.Status, r.RetiredAt, r.RetiredReason = from.Status, from.RetiredAt, from.RetiredReason
			r.ArchivedAt, r.ArchivedReason = from.ArchivedAt, from.ArchivedReason
		case "title":
			r.Title = from.Title
		case "tags":
			r.Tags = from.Tags
		case "related_files":
			r.RelatedFiles = from.RelatedFiles
		case "confidence":
			r.Confidence = from.Confidence
		default:
			var value json.RawMessage // It encodes as null, which clears the field.
			if text, set := values[name]; set {
				value = json.RawMessage(text)
			}
			content[strings.TrimPrefix(name, contentPrefix)] = value
		}
	}
	patch, _ := json.Marshal(map[string]map[string]json.RawMessage{"content": content}) // The values are JSON already.
	patched, err := r.Patched(patch)
	if err != nil { // The fields are too large for a patch, so the content is taken whole.
		r.Content = from.Content
		return r
	}
	return patched
}
