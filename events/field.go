package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
)

// A FieldError says which field of a record is wrong, and what it should be.
type FieldError struct {
	Field   string // such as "content.rationale[0]"
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// within places each fault in err under the field or index called name.
func within(name string, err error) error {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var errs []error
		for _, err := range joined.Unwrap() {
			errs = append(errs, within(name, err))
		}
		return errors.Join(errs...)
	}
	inner, ok := errors.AsType[*FieldError](err)
	if !ok {
		return &FieldError{name, err.Error()}
	}
	if !strings.HasPrefix(inner.Field, "[") {
		name += "."
	}
	return &FieldError{name + inner.Field, inner.Problem}
}

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// A field binds one JSON key to the Go value that holds it.
type field struct {
	name     string
	required bool
	value
}

type value interface {
	// want completes "should be ...".
	want() string
	// parse sets the value from JSON, of which null clears it.
	parse(raw json.RawMessage) error
	// texts visits each piece of free text.
	texts(visit func(*string))
	// lines returns the value for display; none if it is unset.
	lines() []string
	// valid reports whether parse could have set the value.
	valid() bool
	// shape describes the JSON that parse expects.
	shape() shape
}

func required(name string, v value) field { return field{name, true, v} }
func optional(name string, v value) field { return field{name, false, v} }

// parseFields sets the fields that members name, and reports every fault at once.
// Unless the members are a patch, they must include each required field.
func parseFields(fields []field, members []jsondoc.Member, patch bool) error {
	var errs []error
	for _, m := range members {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == m.Key })
		switch {
		case i < 0:
			errs = append(errs, &FieldError{plain.Clip(plain.Line(m.Key), 40), "unknown field; the fields here are " + names(fields)})
		case fields[i].required && jsondoc.IsNull(m.Value):
			errs = append(errs, within(m.Key, mismatch(fields[i], m.Value)))
		default:
			errs = append(errs, within(m.Key, fields[i].parse(m.Value)))
		}
	}
	for _, f := range fields {
		if f.required && !patch && member(members, f.name) == nil {
			errs = append(errs, &FieldError{f.name, "is missing; it should be " + f.want()})
		}
	}
	return errors.Join(errs...)
}

func parseObject(fields []field, raw json.RawMessage, patch bool) error {
	members, err := jsondoc.Members(raw)
	if errors.Is(err, jsondoc.ErrNotObject) {
		return fmt.Errorf("should be %s, not %s", wantObject(fields), excerpt(raw))
	} else if err != nil {
		return err
	}
	return parseFields(fields, members, patch)
}

func member(members []jsondoc.Member, key string) json.RawMessage {
	if i := slices.IndexFunc(members, func(m jsondoc.Member) bool { return m.Key == key }); i >= 0 {
		return members[i].Value
	}
	return nil
}

func visitTexts(fields []field, visit func(*string)) {
	for _, f := range fields {
		f.texts(visit)
	}
}

func names(fields []field) string {
	all := make([]string, len(fields))
	for i, f := range fields {
		all[i] = f.name
	}
	return strings.Join(all, ", ")
}

func wantObject(fields []field) string { return "an object with " + names(fields) }

func mismatch(v value, raw json.RawMessage) error {
	return fmt.Errorf("should be %s, not %s", v.want(), excerpt(raw))
}

// excerpt quotes a short value and only describes a long one. Errors reach the journal and logs
// before any redaction, and a secret is rarely short.
func excerpt(raw json.RawMessage) string {
	const short = 18
	raw = bytes.TrimSpace(raw)
	switch {
	case len(raw) <= short:
		return plain.Line(string(raw))
	case raw[0] == '{':
		return "an object"
	case raw[0] == '[':
		return "a list"
	}
	return "this value"
}
