package team_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// createStream makes the team's stream as a server's owner would.
func (h hub) createStream(config jetstream.StreamConfig) {
	config.Name, config.Subjects = streamName, append(config.Subjects, "daybook.shop.*.*")
	_, err := h.client().CreateStream(h.t.Context(), config)
	require.NoError(h.t, err)
}

func TestAnUnfitStreamIsRefused(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.device("Ann")
	for want, config := range map[string]jetstream.StreamConfig{
		"drops old messages": {MaxAge: time.Hour},
		"denies deletes":     {DenyDelete: true},
		"has other subjects": {Subjects: []string{"daybook.shop"}},
	} {
		h.createStream(config)
		assert.Contains(t, ann.fails("sync", "join", ann.url, "--team", "shop"), want)
		require.NoError(t, h.client().DeleteStream(t.Context(), streamName))
	}
}

// withheld is a server on which Ann may do all but publish to one subject, and guests may do anything.
func withheld(subject string) string {
	return `no_auth_user: guest
authorization { users: [{user: guest, password: guest}, {user: ann, password: ann, permissions: {publish: {deny: "` + subject + `"}}}] }`
}

func TestOnlyTheLeaderIsAskedForAMessage(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, withheld("$JS.API.DIRECT.>"))
	h.createStream(jetstream.StreamConfig{AllowDirect: true})
	ann := h.device("Ann")
	ann.url = strings.ReplaceAll(ann.url, "://", "://ann:ann@")
	ann.save("decision", "Use PostgreSQL")
	assert.Equal(t, 1, ann.join().Pushed)
}

func TestAnErasureThatMayNotDeleteDoesNotFillTheStream(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, withheld("$JS.API.STREAM.MSG.DELETE.>"))
	h.createStream(jetstream.StreamConfig{Duplicates: 100 * time.Millisecond})
	ann := h.device("Ann")
	guest := ann.url
	ann.url = strings.ReplaceAll(ann.url, "://", "://ann:ann@")
	doomed := ann.save("constraint", "The vault opens to zanzibar")
	ann.save("decision", "Use PostgreSQL")
	ann.join()
	assert.Contains(t, ann.do("erase", doomed, "--yes"), "not reached: the team")
	messages := h.stream().CachedInfo().State.Msgs
	for range 5 {
		ann.do("stop")
		assert.Contains(t, ann.fails("sync"), "MSG.DELETE")
	}
	assert.Equal(t, messages, h.stream().CachedInfo().State.Msgs)

	ann.url = guest
	ann.join()
	assert.NotContains(t, h.text(), "zanzibar")
	assert.Equal(t, []string{"Use PostgreSQL"}, h.member("Bob").titles())
}

func TestAnErasureThatCouldNotBeFinishedIsTriedAgain(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	doomed := ann.save("constraint", "The vault opens to zanzibar")
	converge(ann, bob)
	obstacle := bob.Path(".claude/memory/index.md")
	require.NoError(t, os.Remove(obstacle))
	bob.Write(".claude/memory/index.md/file", "")
	ann.do("erase", doomed, "--yes")
	for range 2 {
		assert.Contains(t, bob.fails("sync"), "a teammate's erasure is not finished")
	}

	require.NoError(t, os.RemoveAll(obstacle))
	bob.do("sync")
	bob.do("verify")
	bob.do("stop")
	assert.Empty(t, filesWith(t, bob.Dir, "zanzibar"))
}

func TestAJournalThatLostEventsGetsThemBackFromTheTeam(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	ann.save("decision", "Use PostgreSQL")
	bob.retitle(bob.save("decision", "Deploy on Mondays"), "Deploy on Fridays")
	converge(ann, bob)
	want := ann.records()
	bob.do("stop")
	for _, path := range slices.Concat(filesWith(t, bob.Path(".git"), "Deploy on Fridays"), filesWith(t, bob.Home, "Deploy on Fridays")) {
		damaged := bytes.ReplaceAll(must(os.ReadFile(path)), []byte("Deploy on Fridays"), []byte("Deploy on Fridayz"))
		require.NoError(t, os.WriteFile(path, damaged, 0o600))
	}
	require.NoError(t, os.RemoveAll(bob.Path(".claude/memory/decisions")))
	bob.Try("", "daybook", "verify", "--salvage") // which fails for the missing files
	require.Contains(t, bob.do("audit"), "journal.lost")
	bob.do("sync")
	bob.do("replay")
	converge(ann, bob)
	assert.Equal(t, want, bob.records())
}

func TestAFullSyncRestoresARemovedMessage(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	for _, sentence := range []string{"Use PostgreSQL", "Cache in Valkey"} {
		ann.save("decision", sentence)
		ann.do("sync")
	}
	require.NoError(t, h.stream().DeleteMsg(t.Context(), 1))
	ann.do("sync")
	require.NotContains(t, h.text(), "PostgreSQL", "the last message is still there, so nothing shows the loss")

	ann.do("sync", "--full")
	assert.Equal(t, ann.records(), h.member("Bob").records())
}
