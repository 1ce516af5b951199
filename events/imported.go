package events

import "daybook/internal/lib/plain"

// SourceKey stands for an imported item, without naming it.
func (n Notes) SourceKey() Key { return KeyOf("", n.Source, "") }

// Fit shortens the title and the tags of a record that was made from a document, whose author knew
// nothing of their limits. Like Tidy, it follows redaction.
func (r *Record) Fit() {
	r.Title = plain.Clip(IndexText(r.Title), maxTitle)
	r.Tags = r.Tags[:min(len(r.Tags), maxTags)]
}
