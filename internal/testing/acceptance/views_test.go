//go:build unix

package acceptance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

func TestClaudeMemoryStoreIsAdopted(t *testing.T) {
	s := newSandbox(t)
	s.AddSampleStore()
	before := files(t, s.Path(memoryDir))
	assert.Empty(t, s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "one"}).SystemMessage)
	require.EqualValues(t, 19, waitForService(s))

	paths, err := fs.Glob(sandbox.SampleStore(), "*/*.json")
	require.NoError(t, err)
	require.Len(t, paths, 19)
	type fields map[string]json.RawMessage
	for _, path := range paths {
		var want fields
		require.NoError(t, json.Unmarshal([]byte(before[path]), &want))
		got := sandbox.JSON[struct{ Record fields }](s, "show", strings.TrimSuffix(path, ".json")).Record
		for name, value := range want {
			if string(value) != "null" || got[name] != nil {
				assert.JSONEq(t, string(value), string(got[name]), "%s of %s", name, path)
			}
		}
	}

	s.Run("daybook", "stop")
	s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "two"})
	assert.EqualValues(t, 19, waitForService(s), "adopting again appends nothing")

	after, entries := files(t, s.Path(memoryDir)), regexp.MustCompile(`(?m)^- \[.*`)
	assert.Equal(t, entries.FindAllString(before["index.md"], -1), entries.FindAllString(after["index.md"], -1))
	after["index.md"] = before["index.md"]
	assert.Equal(t, before, after, "no other file changes, and none is added")
}

func TestReplayRestoresEveryByte(t *testing.T) {
	s := newSandbox(t)
	s.AddSampleStore()
	save(s, "Use <b>PostgreSQL</b> & 한글")
	s.Run("daybook", "retire", "store-shipments-in-postgresql", "--reason", "Replaced")
	s.Run("daybook", "save", "-c", "session_summary", "One more than the window holds")
	waitForService(s)
	want, found := files(t, s.Path(memoryDir)), s.Run("daybook", "--json", "search", "postgres")

	for _, cold := range []bool{false, true} {
		if cold {
			s.Run("daybook", "stop")
		}
		require.NoError(t, os.RemoveAll(s.Path(".claude")))
		require.NoError(t, os.RemoveAll(filepath.Join(journalDir(s), "cache")))
		s.Write(memoryDir+"memory-config.json", want["memory-config.json"]) // the user's file, not a view
		if !cold {
			assert.Equal(t, 1, s.Try("", "daybook", "replay", "--check").Code)
		}
		s.Run("daybook", "replay")
		assert.Equal(t, want, files(t, s.Path(memoryDir)))
		assert.Equal(t, found, s.Run("daybook", "--json", "search", "postgres"))
		s.Run("daybook", "replay", "--check")
	}
}

// A folder in the index's place makes the rename fail, even for root.
func TestFailedViewWriteLosesNothing(t *testing.T) {
	s := newSandbox(t)
	save(s, "Use PostgreSQL")
	require.NoError(t, os.Remove(s.Path(memoryDir+"index.md")))
	s.Write(memoryDir+"index.md/notes", "mine")

	r := s.Try("", "daybook", "save", "-c", "decision", "Sign webhooks")
	assert.Zero(t, r.Code)
	assert.Contains(t, r.Stderr, "the journal has the change, but the files do not")
	left := files(t, s.Path(memoryDir))
	assert.Equal(t, "mine", left["index.md/notes"])
	assert.Len(t, left, 4, "that, two views and .gitignore, but no temporary file")

	require.NoError(t, os.RemoveAll(s.Path(memoryDir+"index.md")))
	waitForService(s)
	assert.Contains(t, s.Read(memoryDir+"index.md"), "Sign webhooks")
}

func TestHostileStore(t *testing.T) {
	s := newSandbox(t)
	outside := filepath.Join(s.Dir, "outside")
	s.Write(filepath.Join(outside, "private.json"), summary(1))
	s.Write(filepath.Join(outside, "target"), "untouched")
	before := files(t, outside)

	const conflict = "<<<<<<< HEAD\n{}\n=======\n[]\n>>>>>>> other\n"
	s.Write(memoryDir+"decisions/conflict.json", conflict)
	s.Write(memoryDir+"decisions/huge.json", "")
	require.NoError(t, os.Truncate(s.Path(memoryDir+"decisions/huge.json"), 1<<32))
	require.NoError(t, syscall.Mkfifo(s.Path(memoryDir+"decisions/pipe.json"), 0o600))
	for name, target := range map[string]string{
		"decisions/zero.json": "/dev/zero", "memory-config.json": "/dev/zero", "sessions": outside,
		"decisions/linked.json": outside + "/target", "index.md": outside + "/target",
	} {
		require.NoError(t, os.Symlink(target, s.Path(memoryDir+name)))
	}

	assert.Empty(t, list(s, "all"))
	status := sandbox.JSON[api.Status](s, "status")
	for _, problem := range []string{
		"decisions/zero.json: not read: it is a symlink", "decisions/pipe.json: not read: it is a special file",
		"decisions/huge.json: not read: it is larger than the limit", "sessions is a symlink",
	} {
		assert.Contains(t, fmt.Sprint(status.Drift), problem)
	}
	assert.Contains(t, s.Run("daybook", "audit", "--type", "file.quarantined"), "merge conflict")
	aside, _ := filepath.Glob(s.Path(memoryDir + "decisions/conflict.json.invalid.*"))
	require.Len(t, aside, 1)
	assert.Equal(t, conflict, s.Read(aside[0]))

	save(s, "Linked")
	s.Run("daybook", "save", "-c", "session_summary", "Goes nowhere")
	assert.Len(t, list(s, "all"), 2)
	for _, id := range []string{"../x", "sessions/../../x", "/etc/passwd"} {
		assert.Contains(t, s.Try("", "daybook", "retire", id).Stderr, "invalid id")
		record := strings.Replace(summary(2), "{", fmt.Sprintf(`{"id": %q, `, id), 1)
		assert.Contains(t, s.Try(record, "daybook", "save", "-c", "session_summary", "-").Stderr, "not a path")
	}
	assert.Equal(t, before, files(t, outside))
}

func TestBacklogOfSummariesConverges(t *testing.T) {
	s := newSandbox(t)
	for n := 1; n <= 67; n++ {
		s.Write(fmt.Sprintf("%ssessions/session-%d.json", memoryDir, n), summary(n))
	}
	assert.EqualValues(t, 67+62, waitForService(s))
	var kept []string
	for _, r := range list(s, "active") {
		kept = append(kept, r.ID)
	}
	assert.Equal(t, []string{"session-63", "session-64", "session-65", "session-66", "session-67"}, kept)
	told := s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "one"}).SystemMessage
	assert.Contains(t, told, "50 memories were over their limits")
	s.Run("daybook", "stop")
	assert.EqualValues(t, 67+62, waitForService(s))
}
