package events

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/pack"
)

// Limits on a record. Lengths count code points.
const (
	MaxRecordBytes = 256 << 10

	maxTitle   = 120
	maxSlug    = 80
	maxTags    = 12
	maxChanges = 50
	maxSummary = 300
)

const (
	schemaVersion = "1.0"
	untagged      = "untagged"

	// Unstated fills a field that the schema requires and the author did not give.
	// It is never searched or recalled.
	Unstated = "not stated"
)

// Status is where a memory is in its life.
type Status string

// Only an active memory is recalled. A retired one is cleaned out of the views in time; an archived
// one is kept there.
const (
	StatusActive   Status = "active"
	StatusRetired  Status = "retired"
	StatusArchived Status = "archived"
)

// A Record is one revision of a memory, in claude-memory's format. A record that is part of an event
// or of a Memory is shared: Clone it before changing it.
type Record struct {
	SchemaVersion  string      `json:"schema_version"`
	Category       Category    `json:"category"`
	ID             string      `json:"id"`
	Title          string      `json:"title"`
	Status         Status      `json:"record_status"`
	CreatedAt      string      `json:"created_at"`
	UpdatedAt      string      `json:"updated_at"`
	Tags           []string    `json:"tags"`
	RelatedFiles   []string    `json:"related_files"`
	Confidence     *Confidence `json:"confidence,omitempty"`
	Content        Content     `json:"content"`
	Changes        []Change    `json:"changes,omitzero"`
	TimesUpdated   int         `json:"times_updated"`
	RetiredAt      string      `json:"retired_at,omitempty"`
	RetiredReason  string      `json:"retired_reason,omitempty"`
	ArchivedAt     string      `json:"archived_at,omitempty"`
	ArchivedReason string      `json:"archived_reason,omitempty"`
}

// A Change is a line of the short history that a record carries. The journal has the whole history.
type Change struct {
	Date     string          `json:"date"`
	Summary  string          `json:"summary"`
	Field    string          `json:"field,omitempty"`
	OldValue json.RawMessage `json:"old_value,omitempty"`
	NewValue json.RawMessage `json:"new_value,omitempty"`
}

// Confidence is a number from 0 to 1.
type Confidence float64

// MarshalJSON writes 1.0 rather than 1, as claude-memory does.
func (c Confidence) MarshalJSON() ([]byte, error) {
	s := strconv.FormatFloat(float64(c), 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return []byte(s), nil
}

// Name returns "category/id", which no other memory has.
func (r *Record) Name() string { return string(r.Category) + "/" + r.ID }

// JSON returns the record as its view file holds it.
func (r *Record) JSON() []byte {
	data, _ := jsondoc.Format(r) // parsing and decoding admit nothing that fails to encode
	return data
}

// Equal reports whether two records have the same value in every field.
func (r *Record) Equal(other *Record) bool { return slices.Equal(r.JSON(), other.JSON()) }

// Clone returns a copy that shares nothing with r.
func (r *Record) Clone() *Record {
	clone := new(Record)
	data, err := pack.Marshal(r)
	if err == nil {
		err = pack.Unmarshal(data, clone)
	}
	if err != nil {
		panic("events: a record does not survive its own encoding: " + err.Error())
	}
	return clone
}

// A Section is one field of a record's content, for display and search.
type Section struct {
	Name  string
	Lines []string
	Fixed bool // a choice or a flag, not free text
}

// Sections returns the fields of the content that say something, the most telling first.
func (r *Record) Sections() []Section {
	var sections []Section
	for _, f := range r.Content.fields() {
		s := Section{Name: f.name, Fixed: true}
		f.texts(func(*string) { s.Fixed = false })
		for _, line := range f.lines() {
			if line != Unstated && strings.TrimSpace(line) != "" {
				s.Lines = append(s.Lines, line)
			}
		}
		if len(s.Lines) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}

// Statement returns what a preference or a constraint asks for. It is "" for the other categories.
func (r *Record) Statement() string {
	switch c := r.Content.(type) {
	case *Preference:
		return c.Value
	case *Constraint:
		return c.Rule
	}
	return ""
}

// Topics returns the tags, without the one that stands in for having none.
func (r *Record) Topics() []string {
	return slices.DeleteFunc(slices.Clone(r.Tags), func(tag string) bool { return tag == untagged })
}

// UnmarshalJSON reads what JSON wrote.
func (r *Record) UnmarshalJSON(data []byte) error {
	members, err := jsondoc.Members(data)
	if err != nil {
		return err
	}
	*r = Record{}
	return r.parse(members)
}

// DecodeMsgpack reads the content last, once the category says what it is.
func (r *Record) DecodeMsgpack(dec *msgpack.Decoder) error {
	type plainRecord Record
	var raw rawContent
	*r = Record{Content: &raw}
	if err := dec.Decode((*plainRecord)(r)); err != nil {
		return err
	}
	content, err := r.Category.newContent()
	if err != nil {
		return err
	}
	if err := pack.Unmarshal(raw.RawMessage, &content); err != nil || content == nil {
		return errors.Join(errors.New("the record has no valid content"), err)
	}
	r.Content = content
	if !r.isJSON() {
		return errors.New("the record holds a value that is not JSON")
	}
	return nil
}

// isJSON checks the few fields whose Go types admit more than JSON does.
func (r *Record) isJSON() bool {
	bad := func(raw json.RawMessage) bool { return len(raw) > 0 && !json.Valid(raw) }
	return (r.Confidence == nil || 0 <= *r.Confidence && *r.Confidence <= 1) &&
		!slices.ContainsFunc(r.Changes, func(c Change) bool { return bad(c.OldValue) || bad(c.NewValue) })
}

// rawContent holds the place of content whose type is not known yet.
type rawContent struct {
	Content
	msgpack.RawMessage
}
