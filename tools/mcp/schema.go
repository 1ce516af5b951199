package mcp

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/cuelist"
)

// Arguments whose schema says more than their Go type.
type (
	status       string
	cues         []string
	content      struct{ json.RawMessage }
	contentPatch struct{ json.RawMessage }
)

// schemaFor returns the schema of a tool's arguments. It panics on a type that has none.
func schemaFor[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[events.Category](): oneOf(events.Categories()...),
		reflect.TypeFor[status]():          oneOf(events.StatusActive, events.StatusRetired, events.StatusArchived, api.AnyStatus),
		reflect.TypeFor[cues]():            {Type: "array", Items: &jsonschema.Schema{Type: "string"}, Description: cuelist.Guidance},
		reflect.TypeFor[content]():         contents(false),
		reflect.TypeFor[contentPatch]():    contents(true),
	}})
	if err != nil {
		panic(err)
	}
	// Several clients refuse a list of types, which is how an argument that may be left out is inferred.
	for _, argument := range schema.Properties {
		if len(argument.Types) > 0 {
			argument.Type, argument.Types = argument.Types[len(argument.Types)-1], nil
		}
	}
	schema.AdditionalProperties = nil // the hook adds one
	return schema
}

func oneOf[T ~string](options ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, option := range options {
		schema.Enum = append(schema.Enum, string(option))
	}
	return schema
}

// contents returns the choice among the categories' contents. A patch requires no field, and may give
// null for an optional one.
func contents(patch bool) *jsonschema.Schema {
	choice := &jsonschema.Schema{Type: "object"}
	for _, category := range events.Categories() {
		schema := new(jsonschema.Schema)
		if err := json.Unmarshal(category.ContentSchema(), schema); err != nil {
			panic(err)
		}
		schema.Title = string(category)
		if patch {
			for name, field := range schema.Properties {
				if !slices.Contains(schema.Required, name) {
					schema.Properties[name] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{field, {Type: "null"}}}
				}
			}
			schema.Required = nil
		}
		choice.AnyOf = append(choice.AnyOf, schema)
	}
	return choice
}
