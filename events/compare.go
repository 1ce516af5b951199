package events

import (
	"bytes"
	"encoding/json"
	"slices"

	"daybook/internal/lib/jsondoc"
)

const statusField, contentPrefix = "record_status", "content."

// A Difference is a field whose value differs between two records. An unset one is null.
type Difference struct {
	Field string          `json:"field"` // such as "title" or "content.rationale"
	Old   json.RawMessage `json:"old"`
	New   json.RawMessage `json:"new"`
}

// Compare returns how two revisions of a memory differ in status, in their successor and in what they say. Their times and
// their own lines of history do not count. A nil record has no field set.
func Compare(old, next *Record) []Difference {
	before, after := old.comparedFields(), next.comparedFields()
	fields := after
	if next == nil {
		fields = before
	}
	var all []Difference
	for _, f := range fields {
		if d := (Difference{f.Key, orNull(member(before, f.Key)), orNull(member(after, f.Key))}); !bytes.Equal(d.Old, d.New) {
			all = append(all, d)
		}
	}
	return all
}

// comparedFields returns each field that Compare looks at.
func (r *Record) comparedFields() []jsondoc.Member {
	if r == nil {
		return nil
	}
	all := []jsondoc.Member{
		{Key: statusField, Value: rawJSON(r.Status)},
		{Key: "title", Value: rawJSON(r.Title)},
		{Key: "tags", Value: rawJSON(r.Tags)},
		{Key: "related_files", Value: rawJSON(slices.Concat(r.RelatedFiles))}, // empty is as good as unset
		{Key: "confidence", Value: rawJSON(r.Confidence)},
	}
	link := json.RawMessage("null") // of the reasons for a retirement, only a link to a successor counts
	if reason := r.supersession(); reason != "" {
		link = rawJSON(reason)
	}
	all = append(all, jsondoc.Member{Key: "retired_reason", Value: link})
	content := contentMembers(r)
	for _, f := range r.Content.fields() {
		all = append(all, jsondoc.Member{Key: contentPrefix + f.name, Value: orNull(member(content, f.name))})
	}
	return all
}
