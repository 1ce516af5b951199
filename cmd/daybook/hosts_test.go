package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/projections/audit"
)

func TestAuditNamesTheHostBehindAMemory(t *testing.T) {
	for author, want := range map[events.Actor]string{
		{Kind: events.ActorConsumer, Name: "capture", Session: "s"}:                  " (from consumer:capture, in Claude Code)",
		{Kind: events.ActorConsumer, Name: "capture", Session: "s", Client: "codex"}: " (from consumer:capture, in Codex CLI)",
		{Kind: events.ActorAgent, Name: "codex", Session: "s", Client: "codex"}:      " (from agent:codex)",
		{Kind: events.ActorConsumer, Name: "sync"}:                                   " (from consumer:sync)",
		{Kind: events.ActorUser, Name: "me", Session: "s"}:                           " (from user:me)",
	} {
		assert.Equal(t, want, why(audit.Line{Type: events.MemoryCreated, Author: &author}))
	}
}
