package events

import "daybook/internal/lib/plain"

// SourceKey returns a hash that identifies an imported item without revealing its name.
func (n Notes) SourceKey() Key { return KeyOf("", n.Source, "") }

// Fit shortens the title and the tags of an imported record to their limits. Like Tidy, call it after
// redaction, or a secret that was cut short would not be recognised.
func (r *Record) Fit() {
	r.Title = plain.Clip(IndexText(r.Title), maxTitle)
	r.Tags = r.Tags[:min(len(r.Tags), maxTags)]
}
