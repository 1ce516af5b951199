package ui

import (
	"context"
	"encoding/json"
	"path/filepath"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host/dialects"
)

// about is what the page has to know before it shows anything. None of it needs the service.
type about struct {
	Project    string        `json:"project"`
	Actor      events.Actor  `json:"actor"`
	Categories []category    `json:"categories"`
	Types      []events.Type `json:"types"`
	Unstated   string        `json:"unstated"`
}

// A category is all that the page needs to show and to edit its records.
type category struct {
	Name   events.Category `json:"name"`
	Schema json.RawMessage `json:"schema"` // of the content
	Gist   string          `json:"gist"`   // the field that states the memory
	Blank  *events.Record  `json:"blank"`  // says nothing, and has the neutral value of each choice
}

func (v viewer) about(context.Context, api.None) (about, error) {
	a := about{
		Project: filepath.Base(v.Project.Root), Actor: api.NewCaller(v.Project, dialects.Identity()).Actor,
		Types: events.Types(), Unstated: events.Unstated,
	}
	for _, name := range events.Categories() {
		blank, err := events.FromSentence(name, events.Unstated)
		if err != nil {
			return a, err
		}
		blank.Title = ""
		a.Categories = append(a.Categories, category{Name: name, Schema: name.ContentSchema(), Gist: gistOf(name), Blank: blank})
	}
	return a, nil
}

// gistOf returns the field into which a category puts a sentence that is saved by itself.
func gistOf(c events.Category) string {
	record, _ := events.FromSentence(c, "A sentence") // The category exists.
	for _, section := range record.Sections() {
		if !section.Fixed {
			return section.Name
		}
	}
	return ""
}
