package team_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// hosted is a server whose account requires a size limit. Ann may not read the account's limits, and guests may.
const hosted = `no_auth_user: guest
accounts { SHOP {
  jetstream { max_bytes_required: true, max_file: 64MB, disk_max_stream_bytes: 40MB }
  users: [{user: guest, password: guest}, {user: ann, password: ann, permissions: {publish: {deny: "$JS.API.INFO"}}}]
} }`

func TestJoiningAnAccountThatRequiresASizeLimit(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, hosted)
	ann := h.device("Ann")
	guest := ann.url
	ann.url = strings.ReplaceAll(ann.url, "://", "://ann:ann@")
	ann.save("decision", "Use PostgreSQL")
	join := []string{"sync", "join", ann.url, "--team", "shop"}
	assert.Contains(t, ann.fails(join...), "as in --max-bytes 500MB")
	assert.Contains(t, ann.fails(append(join, "--max-bytes", "lots")...), "should be a size")
	assert.Contains(t, ann.fails(append(join, "--max-bytes", "50MiB")...), "a smaller --max-bytes")
	assert.Equal(t, 1, ann.join("--max-bytes", "5MiB").Pushed)
	assert.EqualValues(t, 5<<20, h.stream().CachedInfo().Config.MaxBytes)

	ann.do("sync", "leave")
	require.NoError(t, h.client().DeleteStream(t.Context(), streamName))
	ann.url = guest
	assert.Equal(t, 1, ann.join().Pushed)
	assert.EqualValues(t, 32<<20, h.stream().CachedInfo().Config.MaxBytes, "half of the account's storage")
}

func TestAFullStreamLosesNothing(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann", "--max-bytes", "4KB"), h.member("Bob")
	bob.save("decision", "Use PostgreSQL")
	bob.do("sync")
	ann.input(`{"category": "decision", "title": "Cache in Valkey", "content": {"status": "accepted", "decision": "Valkey", `+
		`"rationale": ["It is quick"], "context": "`+strings.Repeat("Pages are slow. ", 300)+`"}}`, "save")
	assert.Contains(t, ann.fails("sync"), `is full; your changes are kept here, and are sent once there is room. Raise its limit with "nats stream edit DAYBOOK_shop`)
	assert.Contains(t, ann.titles(), "Use PostgreSQL", "pulling goes on")
	ann.do("stop")
	assert.Equal(t, 1, ann.status().Unpushed)

	config := h.stream().CachedInfo().Config
	config.MaxBytes = 1 << 20
	_, err := h.client().UpdateStream(t.Context(), config)
	require.NoError(t, err)
	converge(ann, bob)
	assert.ElementsMatch(t, []string{"Use PostgreSQL", "Cache in Valkey"}, bob.titles())
}
