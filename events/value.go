package events

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/lib/jsondoc"
)

// The kinds of value that a field can hold. They coerce what claude-memory's validator coerced,
// since it stored the raw input: "0.5" is a number and "yes" is true.

type text struct{ p *string }

func (text) want() string                { return "a string" }
func (v text) texts(visit func(*string)) { visit(v.p) }
func (v text) lines() []string           { return []string{*v.p} }

func (v text) parse(raw json.RawMessage) error {
	*v.p = ""
	if json.Unmarshal(raw, v.p) != nil {
		return mismatch(v, raw)
	}
	return nil
}

// maybeText tells an absent string from an empty one.
type maybeText struct{ p **string }

func (maybeText) want() string { return "a string" }

func (v maybeText) parse(raw json.RawMessage) error {
	if json.Unmarshal(raw, v.p) != nil {
		return mismatch(v, raw)
	}
	return nil
}

func (v maybeText) texts(visit func(*string)) {
	if *v.p != nil {
		visit(*v.p)
	}
}

func (v maybeText) lines() []string {
	if *v.p == nil {
		return nil
	}
	return []string{**v.p}
}

type texts struct {
	p        *[]string
	nonEmpty bool
}

func list(p *[]string) value         { return texts{p, false} }
func nonEmptyList(p *[]string) value { return texts{p, true} }

func (v texts) lines() []string { return *v.p }

func (v texts) want() string {
	if v.nonEmpty {
		return "a list of at least one string"
	}
	return "a list of strings"
}

func (v texts) parse(raw json.RawMessage) error {
	var items []*string
	if json.Unmarshal(raw, &items) != nil || slices.Contains(items, nil) || v.nonEmpty && len(items) == 0 {
		return mismatch(v, raw)
	}
	*v.p = nil
	if items != nil {
		*v.p = make([]string, len(items))
	}
	for i, item := range items {
		(*v.p)[i] = *item
	}
	return nil
}

func (v texts) texts(visit func(*string)) {
	for i := range *v.p {
		visit(&(*v.p)[i])
	}
}

type choice struct {
	p       *string
	options []string
}

func oneOf(p *string, options ...string) value { return choice{p, options} }

func (choice) texts(func(*string)) {}
func (v choice) want() string      { return "one of " + strings.Join(v.options, ", ") }
func (v choice) lines() []string   { return []string{*v.p} }

func (v choice) parse(raw json.RawMessage) error {
	if jsondoc.IsNull(raw) {
		return nil
	}
	key := choiceKey(scalar(raw))
	if !slices.Contains(v.options, key) {
		return mismatch(v, raw)
	}
	*v.p = key
	return nil
}

var choiceSpelling = strings.NewReplacer("-", "_", " ", "_", "'", "")

// choiceKey reads "In progress" as in_progress.
func choiceKey(s string) string { return choiceSpelling.Replace(strings.ToLower(strings.TrimSpace(s))) }

type flag struct{ p *bool }

func (flag) want() string        { return "true or false" }
func (flag) texts(func(*string)) {}
func (v flag) lines() []string   { return []string{strconv.FormatBool(*v.p)} }

func (v flag) parse(raw json.RawMessage) error {
	switch strings.ToLower(scalar(raw)) {
	case "true", "yes", "on", "t", "y", "1":
		*v.p = true
	case "false", "no", "off", "f", "n", "0":
		*v.p = false
	default:
		return mismatch(v, raw)
	}
	return nil
}

// scalar returns a JSON value's text, whether or not it was quoted.
func scalar(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return strings.TrimSpace(s)
}

// object is an optional nested object.
type object[T any] struct {
	p      **T
	fields func(*T) []field
}

func (v object[T]) want() string { return wantObject(v.fields(new(T))) }

func (v object[T]) parse(raw json.RawMessage) error {
	*v.p = nil
	if jsondoc.IsNull(raw) {
		return nil
	}
	*v.p = new(T)
	return parseObject(v.fields(*v.p), raw, false)
}

func (v object[T]) texts(visit func(*string)) {
	if *v.p != nil {
		visitTexts(v.fields(*v.p), visit)
	}
}

func (v object[T]) lines() []string {
	if *v.p == nil {
		return nil
	}
	var lines []string
	for _, f := range v.fields(*v.p) {
		for _, line := range f.lines() {
			lines = append(lines, f.name+": "+line)
		}
	}
	return lines
}

// objects is a list of nested objects.
type objects[T any] struct {
	p      *[]T
	fields func(*T) []field
}

func (v objects[T]) want() string {
	return "a list of objects with " + names(v.fields(new(T)))
}

func (v objects[T]) parse(raw json.RawMessage) error {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		return mismatch(v, raw)
	}
	*v.p = nil
	if items != nil {
		*v.p = make([]T, len(items))
	}
	var errs []error
	for i, item := range items {
		errs = append(errs, within(index(i), parseObject(v.fields(&(*v.p)[i]), item, false)))
	}
	return errors.Join(errs...)
}

func (v objects[T]) texts(visit func(*string)) {
	for i := range *v.p {
		visitTexts(v.fields(&(*v.p)[i]), visit)
	}
}

func (v objects[T]) lines() []string {
	var lines []string
	for i := range *v.p {
		var parts []string
		for _, f := range v.fields(&(*v.p)[i]) {
			parts = append(parts, f.lines()...)
		}
		lines = append(lines, strings.Join(parts, ": "))
	}
	return lines
}

// custom is a value that only one field has, and that is never displayed as content.
type custom struct {
	should string
	set    func(raw json.RawMessage) error
	visit  func(visit func(*string)) // nil without free text
}

func (v custom) want() string                    { return v.should }
func (v custom) parse(raw json.RawMessage) error { return v.set(raw) }
func (custom) lines() []string                   { return nil }

func (v custom) texts(visit func(*string)) {
	if v.visit != nil {
		v.visit(visit)
	}
}
