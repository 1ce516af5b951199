//go:build unix

package acceptance

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

// noise returns 419 bytes that compress worse than any prose, in words too short to be taken for a secret.
func noise() string {
	var text string
	for word := make([]byte, 6); len(text) < 419; text += base64.StdEncoding.EncodeToString(word) + " " {
		rand.Read(word)
	}
	return text[:419]
}

func TestAnUpdateCostsLittleHoweverLongTheHistory(t *testing.T) {
	s := newSandbox(t)
	const id, view = "use-postgresql", memoryDir + "decisions/use-postgresql.json"
	give := func(record string, args ...string) {
		r := s.Try(record, "daybook", append(args, "-")...)
		require.Zero(t, r.Code, r.Stderr)
	}
	fresh := func() string {
		return fmt.Sprintf(`{"category": "decision", "title": "Use PostgreSQL", "content":
			{"status": "accepted", "context": %q, "decision": "Use PostgreSQL", "rationale": ["We know it"]}}`, noise())
	}
	edited := func() string {
		return regexp.MustCompile(`"context": ".*"`).ReplaceAllLiteralString(s.Read(view), `"context": "`+noise()+`"`)
	}
	give(fresh(), "save")
	for range 51 {
		give(fresh(), "update", id)
	}
	backup := sandbox.JSON[api.Status](s, "status").Journal.Backup
	stored := func() int {
		waitForService(s)
		size := len(s.Read(backup))
		for _, block := range files(t, filepath.Join(journalDir(s), "store/jetstream/$G/streams/JOURNAL/msgs")) {
			size += len(block)
		}
		return size
	}
	s.Run("daybook", "stop") // The next service has seen none of the history.

	for _, way := range []struct {
		name   string
		update func()
	}{
		{"update", func() { give(fresh(), "update", id) }},
		{"save", func() { give(fresh(), "save") }},
		{"save with the history", func() { give(edited(), "save") }},
		{"edit", func() { s.Write(view, edited()) }},
		{"edit in another layout", func() { s.Write(view, strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(edited())) }},
	} {
		before, revision := stored(), sandbox.JSON[api.Shown](s, "show", id).Revision
		way.update()
		cost := stored() - before
		t.Logf("%s: %d bytes", way.name, cost)
		assert.Less(t, cost, 10_000, way.name)
		assert.Equal(t, revision+1, sandbox.JSON[api.Shown](s, "show", id).Revision, way.name)
	}

	want := s.Read(view)
	s.Run("rm", view)
	s.Run("daybook", "replay")
	assert.Equal(t, want, s.Read(view))
	s.Run("daybook", "verify")
}

func TestTheFileRestoresALineOfHistoryThatASalvageLost(t *testing.T) {
	s := newSandbox(t)
	id := save(s, "Use PostgreSQL").ID
	for range 4 {
		r := s.Try(fmt.Sprintf(`{"content": {"context": %q}}`, noise()), "daybook", "update", id, "-")
		require.Zero(t, r.Code, r.Stderr)
	}
	want, backup := list(s, "all"), sandbox.JSON[api.Status](s, "status").Journal.Backup
	s.Run("daybook", "stop")
	for _, path := range []string{backup, filepath.Join(journalDir(s), "store/jetstream/$G/streams/JOURNAL/msgs/1.blk")} {
		s.Write(path, strings.Replace(s.Read(path), "\x83\xa6format\x02", "damaged!!", 1)) // the first compact entry
	}
	s.Run("daybook", "verify", "--salvage")
	waitForService(s)
	assert.Contains(t, s.Run("daybook", "audit"), "journal.lost")
	assert.Equal(t, want, list(s, "all"))
	s.Run("daybook", "verify")
}
