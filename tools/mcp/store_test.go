package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
)

func TestArchivingAndTheAuditTrail(t *testing.T) {
	a := connect(t)
	use[api.Written](a, "save", postgres)
	assert.Equal(t, "archived", use[api.Written](a, "archive", `{"id":"use-postgresql","reason":"Moved on"}`).Status)
	assert.Equal(t, 1, use[api.Status](a, "status", `{}`).Counts.Archived)
	assert.Equal(t, "unarchived", use[api.Written](a, "unarchive", `{"id":"use-postgresql"}`).Status)
	assert.True(t, use[api.Cleaned](a, "gc", `{"dry_run":true}`).DryRun)

	archived := use[trail](a, "audit", `{"types":["archived"],"actor":"agent","since":"1d"}`).Events
	require.Len(t, archived, 1)
	assert.Equal(t, "Moved on", archived[0].Reason)
	latest := use[trail](a, "audit", `{"types":["memory"],"limit":1}`)
	require.Len(t, latest.Events, 1)
	assert.Equal(t, events.MemoryUnarchived, latest.Events[0].Type)
	assert.Equal(t, 3, latest.Earlier)
	assert.Contains(t, a.refusal("audit", `{"types":["shredded"]}`), "unknown event type")
}

func TestOnlyTheProjectsSettingsCanBeChanged(t *testing.T) {
	a := connect(t)
	text, failed := a.try("configure", `{"key":"retrieval.max_inject","value":"2"}`)
	require.False(t, failed, text)
	assert.Equal(t, "2\n", a.Run("daybook", "config", "get", "retrieval.max_inject"))
	assert.Contains(t, a.Run("daybook", "audit", "--actor", "agent:editor"), "retrieval.max_inject = 2")
	text, _ = a.try("settings", `{}`)
	assert.Contains(t, text, `"key":"retrieval.max_inject","value":2`)

	assert.Contains(t, a.refusal("configure", `{"key":"capture.drafter","value":"api"}`), "only a person may")
	assert.Contains(t, a.refusal("configure", `{"key":"retrieval.max_inject","value":"1","user":true}`), "user")
	assert.Contains(t, a.refusal("gc", `{"erase":true}`), "erase")
}
