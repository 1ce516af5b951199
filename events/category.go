package events

import (
	"fmt"
	"slices"
	"strings"
)

// A Category is one of the six kinds of memory.
type Category string

// Content is the part of a record that differs by category: a *Decision, *Constraint, *Preference,
// *Runbook, *TechDebt or *SessionSummary.
type Content interface {
	// fields declares the schema once, for parsing, validation, redaction, history and display.
	fields() []field
	// state fills the required fields from one sentence and the reason that it gives, if any.
	state(sentence, reason string)
}

type schema struct {
	category Category
	folder   string
	empty    func() Content
}

var schemas = []schema{decisions, constraints, preferences, runbooks, techDebts, sessionSummaries}

// Categories returns every category, the most binding first.
func Categories() []Category {
	all := make([]Category, len(schemas))
	for i, s := range schemas {
		all[i] = s.category
	}
	return all
}

// ParseCategory accepts a category's name or its folder's, in any letter case.
func ParseCategory(name string) (Category, error) {
	for _, s := range schemas {
		if key := choiceKey(name); key == string(s.category) || key == choiceKey(s.folder) {
			return s.category, nil
		}
	}
	return "", mismatch(anyCategory(), rawJSON(name))
}

func anyCategory() (c choice) {
	for _, s := range schemas {
		c.options = append(c.options, string(s.category))
	}
	return c
}

// Folder returns the name of the folder that holds the category's views.
func (c Category) Folder() string { return c.schema().folder }

// Words returns the category as a person writes it, such as "tech debt".
func (c Category) Words() string { return strings.ReplaceAll(string(c), "_", " ") }

func (c Category) schema() schema {
	if i := slices.IndexFunc(schemas, func(s schema) bool { return s.category == c }); i >= 0 {
		return schemas[i]
	}
	return schema{}
}

func (c Category) newContent() (Content, error) {
	if s := c.schema(); s.empty != nil {
		return s.empty(), nil
	}
	return nil, fmt.Errorf("unknown category %q", string(c))
}
