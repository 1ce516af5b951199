package mcp_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/api"
	"daybook/internal/api/client"
)

func TestAnAgentReadsPersonalMemoryButOnlyProposesToIt(t *testing.T) {
	a := connect(t)
	assert.Equal(t, "held", use[api.Written](a, "save", `{"scope":"user","category":"preference","text":"Answer in English"}`).Status)
	assert.Empty(t, use[found](a, "search", `{"scope":"user","query":"english"}`).Results)
	assert.False(t, client.Running(filepath.Join(a.Home, ".local/share/daybook/personal/journal")))

	a.Run("daybook", "review", "accept", "--all", "--user")
	assert.Len(t, use[found](a, "search", `{"scope":"user","query":"english"}`).Results, 1)
	assert.Empty(t, use[found](a, "search", `{"scope":"project","query":"english"}`).Results)

	const id = `{"scope":"user","id":"answer-in-english"}`
	assert.Equal(t, "held", use[api.Written](a, "retire", id).Status)
	assert.Equal(t, 1, use[api.Shown](a, "get", id).Revision)
	assert.Contains(t, a.refusal("archive", id), "only for the project's memory")
	assert.Contains(t, a.refusal("search", `{"scope":"team","query":"english"}`), "scope should be project or user")
	assert.Contains(t, a.refusal("search", `{"scope":1,"query":"english"}`), "scope should be project or user")
}
