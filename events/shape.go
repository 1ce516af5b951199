package events

import (
	"encoding/json"

	"daybook/internal/lib/jsondoc"
)

// A shape is the part of JSON Schema that describes a field.
type shape struct {
	Type       string          `json:"type"`
	Enum       []string        `json:"enum,omitempty"`
	Items      *shape          `json:"items,omitempty"`
	MinItems   int             `json:"minItems,omitempty"`
	Properties json.RawMessage `json:"properties,omitempty"`
	Required   []string        `json:"required,omitempty"`
	Additional *bool           `json:"additionalProperties,omitempty"`
}

// ContentSchema returns the JSON Schema of the category's content, or nil for an unknown category.
// It is drawn from the declarations that parsing uses, so the two cannot disagree.
func (c Category) ContentSchema() json.RawMessage {
	content, err := c.newContent()
	if err != nil {
		return nil
	}
	return rawJSON(objectShape(content.fields()))
}

func objectShape(fields []field) shape {
	s := shape{Type: "object", Additional: new(false)}
	properties := make([]jsondoc.Member, len(fields))
	for i, f := range fields {
		properties[i] = jsondoc.Member{Key: f.name, Value: rawJSON(f.shape())}
		if f.required {
			s.Required = append(s.Required, f.name)
		}
	}
	s.Properties = jsondoc.Object(properties)
	return s
}

func (text) shape() shape      { return shape{Type: "string"} }
func (maybeText) shape() shape { return shape{Type: "string"} }
func (flag) shape() shape      { return shape{Type: "boolean"} }
func (v choice) shape() shape  { return shape{Type: "string", Enum: v.options} }
func (custom) shape() shape    { return shape{} } // never part of content

func (v texts) shape() shape {
	s := shape{Type: "array", Items: &shape{Type: "string"}}
	if v.nonEmpty {
		s.MinItems = 1
	}
	return s
}

func (v object[T]) shape() shape { return objectShape(v.fields(new(T))) }

func (v objects[T]) shape() shape {
	return shape{Type: "array", Items: new(objectShape(v.fields(new(T))))}
}
