//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/testing/mockapi"
)

// These tests hold the mock to the real client, so that a failure elsewhere points at daybook.

func TestTheClientRunsAScriptedToolCall(t *testing.T) {
	h := newHost(t)
	h.Write("notes.txt", "the tide turns at noon")
	h.api.Once(mockapi.Offers("Read"), mockapi.Use("Read", `{"file_path":"notes.txt"}`), mockapi.Say("At noon."))

	s := h.ask("when does the tide turn?")

	assert.Contains(t, s.seen, "the tide turns at noon")
	assert.Equal(t, "At noon.", s.Answer)
}

func TestTheClientRetriesAndReturnsStructuredOutput(t *testing.T) {
	h := newHost(t)
	const output = `{"title":"The cache uses SQLite"}`
	h.api.Once(mockapi.Offers(mockapi.StructuredOutput), mockapi.Fail(529), mockapi.Use(mockapi.StructuredOutput, output))

	s := h.ask("name this decision", "--tools", "",
		"--json-schema", `{"type":"object","properties":{"title":{"type":"string"}}}`)

	assert.JSONEq(t, output, string(s.Output))
}
