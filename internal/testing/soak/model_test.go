//go:build unix

package soak

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"daybook/events"
)

// A memory is all that the model knows of one.
type memory struct {
	revision int
	title    string
	status   events.Status
}

// A request is one command on one of the shared memories.
type request struct {
	command, id string
	title       string // for update
	ifRevision  int    // for update; zero for none
}

// A response is what the command printed. Only show gives a title and a status.
type response struct {
	outcome string
	memory
}

const firstTitle = "Shared"

// step is what a single process without failures would do.
func step(m memory, in request) (memory, response) {
	target := map[string]events.Status{"retire": events.StatusRetired, "restore": events.StatusActive}[in.command]
	outcome := map[string]string{"update": "updated", "retire": "retired", "restore": "restored"}[in.command]
	switch {
	case in.command == "show":
		return m, response{memory: m}
	case in.ifRevision != 0 && in.ifRevision != m.revision:
		return m, response{outcome: "conflict"}
	case in.command == "update":
		m.title = in.title
	case m.status == target:
		return m, response{"already_" + string(target), memory{revision: m.revision}}
	default:
		m.status = target
	}
	m.revision++
	return m, response{outcome, memory{revision: m.revision}}
}

var model = porcupine.Model{
	Init: func() any { return memory{1, firstTitle, events.StatusActive} },
	Step: func(state, input, output any) (bool, any) {
		next, want := step(state.(memory), input.(request))
		return want == output.(response), next
	},
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byID := map[string][]porcupine.Operation{}
		for _, op := range history {
			id := op.Input.(request).id
			byID[id] = append(byID[id], op)
		}
		return slices.Collect(maps.Values(byID))
	},
	DescribeOperation: func(input, output any) string { return fmt.Sprintf("%+v: %+v", input, output) },
}

func TestModelCatchesLostAndDoubledWrites(t *testing.T) {
	history := func(seen memory) []porcupine.Operation {
		return []porcupine.Operation{
			{Input: request{command: "update", title: "New"}, Call: 1, Return: 2, Output: response{"updated", memory{revision: 2}}},
			{Input: request{command: "show"}, Call: 3, Return: 4, Output: response{memory: seen}},
		}
	}
	assert.True(t, porcupine.CheckOperations(model, history(memory{2, "New", events.StatusActive})))
	assert.False(t, porcupine.CheckOperations(model, history(memory{1, firstTitle, events.StatusActive})), "lost")
	assert.False(t, porcupine.CheckOperations(model, history(memory{3, "New", events.StatusActive})), "doubled")
}
