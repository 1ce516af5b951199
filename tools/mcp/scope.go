package mcp

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"daybook/internal/lib/jsondoc"
	"daybook/internal/project"
)

// scopeKey is the argument that chooses between the project's memory and the personal store. No tool sees it.
const scopeKey = "scope"

const scopeProject, scopeUser = "project", "user"

// scopedTools are what an agent can do in the personal store.
var scopedTools = []string{"search", "list", "get", "history", "audit", "save", "update", "retire"}

// heldNote tells an agent what became of its write to the personal store.
const heldNote = `Nothing has changed yet. Tell the user that this waits for them in "daybook --user review".`

func scopeSchema() *jsonschema.Schema {
	schema := oneOf(scopeProject, scopeUser)
	schema.Description = "user for the personal memory, which holds in all the user's projects. A write there waits for their review."
	return schema
}

// enterScope points a call at the store that a tool's arguments name.
func (c *call) enterScope(tool string, arguments json.RawMessage) error {
	var named struct{ Scope json.RawMessage }
	_ = json.Unmarshal(arguments, &named) // They have been decoded once, or there are none.
	var scope string
	if named.Scope != nil && !jsondoc.IsNull(named.Scope) && json.Unmarshal(named.Scope, &scope) != nil {
		scope = string(named.Scope)
	}
	switch {
	case scope == "" || scope == scopeProject:
		return nil
	case scope != scopeUser:
		return fmt.Errorf("scope should be %s or %s", scopeProject, scopeUser)
	case !slices.Contains(scopedTools, tool):
		return fmt.Errorf("%s is only for the project's memory; the user can run daybook with --user", tool)
	}
	store, err := project.Personal()
	c.from, c.project = c.project.Root, store
	return err
}
