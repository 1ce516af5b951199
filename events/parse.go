package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"daybook/internal/lib/jsondoc"
)

// ParseRecord reads a record that is offered as a new memory. Its id, tags and times are optional,
// and so is its category if one is given here. Tidy must follow.
func ParseRecord(file []byte, category Category) (*Record, error) {
	r := &Record{Category: category}
	if err := r.parseFile(file); err != nil {
		return nil, err
	}
	if category != "" && r.Category != category {
		return nil, &FieldError{"category", fmt.Sprintf("is %s, but %s was asked for", r.Category, category)}
	}
	r.Status, r.TimesUpdated = StatusActive, 0
	r.RetiredAt, r.RetiredReason, r.ArchivedAt, r.ArchivedReason = "", "", "", ""
	return r, nil
}

// ParseView reads the file of the memory category/slug, whoever wrote it. It accepts whatever
// claude-memory could store and tidies nothing, so that adoption keeps every field.
func ParseView(file []byte, category Category, slug string) (*Record, error) {
	r := &Record{Category: category}
	if err := r.parseStored(file); err != nil {
		return nil, err
	}
	if r.Category != category {
		return nil, &FieldError{"category", fmt.Sprintf("is %s, but the file is in %s/", r.Category, category.Folder())}
	}
	if err := errors.Join(checkTitle(r.Title), checkTags(r.Tags)); err != nil {
		return nil, err
	}
	r.ID = slug
	return r, nil
}

// Patched returns a copy of r with the fields of a partial record laid over it. The keys of the
// content are laid over one by one, and null clears one. Command.Update decides what may change.
func (r *Record) Patched(file []byte) (*Record, error) {
	next := r.Clone()
	return next, next.parseFile(file)
}

func (r *Record) parseFile(file []byte) error { return r.parseUpTo(MaxRecordBytes, file) }

// parseStored is parseFile for a record that daybook may have written, and so added to.
func (r *Record) parseStored(file []byte) error {
	if err := r.parseUpTo(maxViewBytes, file); err != nil || len(file) <= smallFile {
		return err
	}
	return r.checkSize()
}

func (r *Record) parseUpTo(limit int, file []byte) error {
	if len(file) > limit {
		return ErrTooLarge
	}
	members, err := jsondoc.Parse(file)
	if err != nil {
		return fmt.Errorf("record: %w", err)
	}
	return r.parse(members)
}

// parse lays members over r. They are a patch if r already has content, and else must be complete.
func (r *Record) parse(members []jsondoc.Member) error {
	patch := r.Content != nil
	if raw := member(members, "category"); raw != nil {
		category, err := ParseCategory(scalar(raw))
		if err != nil {
			return within("category", err)
		}
		if patch && category != r.Category {
			return &FieldError{"category", "cannot change; save a new memory and retire this one"}
		}
		r.Category = category
	}
	if !patch {
		content, err := r.Category.newContent()
		if err != nil {
			return &FieldError{"category", "is missing; it should be " + anyCategory().want()}
		}
		r.SchemaVersion, r.Status, r.Content = schemaVersion, StatusActive, content
	}
	return parseFields(r.fields(patch), members, patch)
}

func (r *Record) fields(patch bool) []field {
	return []field{
		optional("schema_version", oneOf(&r.SchemaVersion, schemaVersion)),
		optional("category", custom{set: func(json.RawMessage) error { return nil }}), // parse reads it first
		optional("id", text{&r.ID}),
		required("title", text{&r.Title}),
		optional("record_status", oneOf((*string)(&r.Status), "active", "retired", "archived")),
		optional("created_at", timestamp(&r.CreatedAt)),
		optional("updated_at", timestamp(&r.UpdatedAt)),
		optional("tags", custom{set: r.parseTags, visit: list(&r.Tags).texts}),
		optional("related_files", list(&r.RelatedFiles)),
		optional("confidence", custom{set: r.parseConfidence}),
		required("content", custom{
			should: wantObject(r.Content.fields()),
			set:    func(raw json.RawMessage) error { return parseObject(r.Content.fields(), raw, patch) },
			visit:  func(visit func(*string)) { visitTexts(r.Content.fields(), visit) },
		}),
		optional("changes", objects[Change]{&r.Changes, (*Change).fields}),
		optional("times_updated", custom{set: r.parseTimesUpdated}),
		optional("retired_at", timestamp(&r.RetiredAt)),
		optional("retired_reason", text{&r.RetiredReason}),
		optional("archived_at", timestamp(&r.ArchivedAt)),
		optional("archived_reason", text{&r.ArchivedReason}),
	}
}

func (c *Change) fields() []field {
	return []field{
		required("date", timestamp(&c.Date)),
		required("summary", text{&c.Summary}),
		optional("field", text{&c.Field}),
		optional("old_value", anyJSON(&c.OldValue)),
		optional("new_value", anyJSON(&c.NewValue)),
	}
}

func (r *Record) parseTags(raw json.RawMessage) error {
	if bytes.HasPrefix(raw, []byte(`"`)) {
		r.Tags = []string{scalar(raw)}
		return nil
	}
	return list(&r.Tags).parse(raw)
}

func (r *Record) parseConfidence(raw json.RawMessage) error {
	r.Confidence = nil
	if jsondoc.IsNull(raw) {
		return nil
	}
	f, err := strconv.ParseFloat(scalar(raw), 64)
	if err != nil || math.IsNaN(f) {
		return fmt.Errorf("should be a number from 0 to 1, not %s", excerpt(raw))
	}
	r.Confidence = new(Confidence(min(max(f, 0), 1)))
	return nil
}

func (r *Record) parseTimesUpdated(raw json.RawMessage) error {
	if jsondoc.IsNull(raw) {
		return nil
	}
	f, err := strconv.ParseFloat(scalar(raw), 64)
	if err != nil || f != math.Trunc(f) || f < 0 || f > math.MaxInt32 {
		return fmt.Errorf("should be a whole number, not %s", excerpt(raw))
	}
	r.TimesUpdated = int(f)
	return nil
}

// anyJSON holds any value. Its free text is every string inside it.
func anyJSON(p *json.RawMessage) value {
	return custom{
		set: func(raw json.RawMessage) error {
			var compact bytes.Buffer
			err := json.Compact(&compact, raw)
			*p = compact.Bytes()
			return err
		},
		visit: func(visit func(*string)) {
			if changed := rewriteStrings(*p, visit); changed != nil {
				*p = changed
			}
		},
	}
}

// rewriteStrings visits each string in valid JSON, and returns the result, or nil if that is the same.
func rewriteStrings(raw []byte, visit func(*string)) (changed []byte) {
	copied := 0
	for start, end := 0, 0; start < len(raw); start = max(start+1, end) {
		if raw[start] != '"' {
			continue
		}
		escaped := false
		for end = start + 1; raw[end] != '"'; end++ {
			if raw[end] == '\\' {
				end, escaped = end+1, true
			}
		}
		end++
		s := string(raw[start+1 : end-1])
		if escaped {
			_ = json.Unmarshal(raw[start:end], &s)
		}
		before := s
		visit(&s)
		if s != before {
			changed, copied = append(append(changed, raw[copied:start]...), rawJSON(s)...), end
		}
	}
	if changed == nil {
		return nil
	}
	return append(changed, raw[copied:]...)
}

func rawJSON[T any](v T) json.RawMessage {
	line, _ := jsondoc.Line(v) // only strings, numbers and lists of them come here
	return bytes.TrimSpace(line)
}

func checkTitle(title string) error {
	if n := utf8.RuneCountInString(title); n > maxTitle {
		return &FieldError{"title", fmt.Sprintf("should be at most %d characters, not %d", maxTitle, n)}
	}
	return nil
}

func checkTags(tags []string) error {
	if len(tags) > maxTags {
		return &FieldError{"tags", fmt.Sprintf("should be at most %d, not %d", maxTags, len(tags))}
	}
	return nil
}
