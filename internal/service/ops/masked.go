package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"regexp"

	"daybook/events"
	"daybook/internal/secrets"
)

// masking returns f with every secret in its result masked. The journal may hold some that an earlier release
// did not recognise, and every answer to the CLI, MCP and the viewer passes through here.
func masking[Request, Result any](f func(context.Context, Request) (Result, error)) func(context.Context, Request) (Result, error) {
	return func(ctx context.Context, r Request) (Result, error) {
		result, err := f(ctx, r)
		v := reflect.ValueOf(&result).Elem()
		if clean, changed := masked(v); changed {
			v.Set(clean)
		}
		return result, err
	}
}

// masked returns a copy of v without secrets, if it has any. It never writes to v, which may share the state's
// memory. Bytes are files, such as those of "replay --out", and stay as they are.
func masked(v reflect.Value) (clean reflect.Value, changed bool) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		if text := secrets.Text(v.String()); text != v.String() {
			return reflect.ValueOf(text).Convert(v.Type()), true
		}
	case kind == reflect.Pointer && !v.IsNil():
		return maskedPointer(v)
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		return maskedJSON(v)
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		return maskedSlice(v)
	case kind == reflect.Struct:
		return maskedStruct(v)
	}
	return v, false
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// maskedJSON masks each string by itself, so that the value stays valid and keeps its order.
func maskedJSON(v reflect.Value) (reflect.Value, bool) {
	clean := jsonString.ReplaceAllFunc(v.Bytes(), func(literal []byte) []byte {
		var text secrets.String
		if json.Unmarshal(literal, &text) == nil && len(secrets.Redact(&text)) > 0 {
			literal, _ = json.Marshal(text) // a string always encodes
		}
		return literal
	})
	return reflect.ValueOf(json.RawMessage(clean)), !bytes.Equal(clean, v.Bytes())
}

func maskedPointer(v reflect.Value) (reflect.Value, bool) {
	if record, ok := reflect.TypeAssert[*events.Record](v); ok {
		clean := secrets.Record(record)
		return reflect.ValueOf(clean), clean != record
	}
	target, changed := masked(v.Elem())
	if !changed {
		return v, false
	}
	return copyOf(target).Addr(), true
}

func maskedSlice(v reflect.Value) (clean reflect.Value, changed bool) {
	for i := range v.Len() {
		element, differs := masked(v.Index(i))
		if !differs {
			continue
		}
		if !changed {
			clean, changed = reflect.AppendSlice(reflect.Zero(v.Type()), v), true
		}
		clean.Index(i).Set(element)
	}
	return clean, changed
}

func maskedStruct(v reflect.Value) (clean reflect.Value, changed bool) {
	for i := range v.NumField() {
		if !v.Field(i).CanInterface() {
			continue
		}
		field, differs := masked(v.Field(i))
		if !differs {
			continue
		}
		if !changed {
			clean, changed = copyOf(v), true
		}
		clean.Field(i).Set(field)
		if v.Type().Field(i).Name == "Title" {
			aliasIDs(clean, v.Field(i).String())
		}
	}
	return clean, changed
}

// shownID is for an id that a result gives without its title, where masking could not tell that it spells a secret.
func shownID(r *events.Record) string { return secrets.ID(r.ID, r.Title) }

// aliasIDs replaces any field of a struct that is an id made from the secret in its title.
func aliasIDs(v reflect.Value, title string) {
	for _, field := range v.Fields() {
		if field.Kind() == reflect.String && field.CanSet() {
			field.SetString(secrets.ID(field.String(), title))
		}
	}
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
