package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
)

func TestAnAgentSettlesWhatMayNoLongerHold(t *testing.T) {
	a := connect(t)
	use[api.Written](a, "save", `{"category":"decision","text":"Poll the carriers"}`)
	saved := use[api.Written](a, "save", `{"category":"decision","text":"Carriers push events"}`)
	require.Len(t, saved.Nearest, 1)
	use[api.Written](a, "supersede", `{"old":"`+saved.Nearest[0].ID+`","new":"carriers-push-events"}`)
	use[api.Written](a, "save", `{"category":"decision","text":"Read from Kafka","supersedes":"carriers-push-events"}`)
	assert.Equal(t, "read-from-kafka", use[found](a, "search", `{"query":"poll"}`).Results[0].ID)
	assert.Equal(t, "confirmed", use[api.Written](a, "confirm", `{"id":"read-from-kafka"}`).Status)

	use[api.Written](a, "save", `{"category":"constraint","text":"The staging gateway allows 100 requests"}`)
	use[api.Written](a, "save", `{"category":"constraint","text":"The live gateway allows 900 requests"}`)
	similar := use[api.LintResult](a, "review", `{}`).Similar
	require.Len(t, similar, 1)
	use[api.Written](a, "keep_both", `{"id":"`+similar[0].Memories[0].ID+`","other":"`+similar[0].Memories[1].ID+`"}`)
	assert.Empty(t, use[api.LintResult](a, "review", `{}`).Similar)
}
