//go:build unix

package acceptance

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// ordinary is the user who owns the sandbox in these tests. The tests themselves stand for sudo.
const ordinary = 54321

// newUsersSandbox returns a sandbox of the ordinary user, and a function that runs daybook as that user.
func newUsersSandbox(t *testing.T) (*sandbox.Sandbox, func(args ...string) (output string, ok bool)) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("needs root, to act as two users")
	}
	s := newSandbox(t)
	s.Env = append(s.Env, "GOCOVERDIR=") // That folder is root's.
	binary := filepath.Join(s.Dir, "daybook")
	s.Run("cp", filepath.Join(s.Bin, "daybook"), binary) // The checkout may be closed to other users.
	if err := giveTo(ordinary, s.Dir); err != nil {
		t.Skipf("needs a second user: %v", err)
	}
	return s, func(args ...string) (string, bool) {
		cmd := s.Command(binary, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: ordinary, Gid: ordinary}}
		out, err := cmd.CombinedOutput()
		require.NotNil(t, cmd.ProcessState, err)
		return string(out), err == nil
	}
}

func giveTo(uid int, dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, uid, uid)
	})
}

func filesOfRoot(dirs ...string) (paths []string) {
	for _, dir := range dirs {
		_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Sys().(*syscall.Stat_t).Uid == 0 {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

func TestRootLeavesNoFileInAUsersProject(t *testing.T) {
	s, user := newUsersSandbox(t)
	const refusal = "belongs to user 54321"
	assert.Contains(t, s.Try("", "daybook", "list").Stderr, refusal)
	assert.Contains(t, s.Hook(hookapi.Input{Event: "SessionStart", Session: "s"}).SystemMessage, refusal)
	assert.NoDirExists(t, journalDir(s))

	out, ok := user("save", "-c", "decision", "Use PostgreSQL")
	require.True(t, ok, out)
	s.Run("daybook", "save", "-c", "decision", "Use Kafka for events") // The user's service does the writing.
	s.Hook(hookapi.Input{Event: "Stop", Session: "s", Transcript: s.Path("none.jsonl")})
	s.Run("daybook", "stop")

	assert.Contains(t, s.Run("daybook", "list"), "use-postgresql")
	for _, args := range [][]string{{"erase", "use-postgresql", "--yes"}, {"edit", "use-postgresql"}, {"serve"}, {"disable"}, {"config", "set", "retrieval.max_inject", "2"}} {
		r := s.Try("", "daybook", args...)
		assert.Equal(t, 1, r.Code, args)
		assert.Contains(t, r.Stderr, refusal, args)
		assert.Contains(t, r.Stderr, "without sudo", args)
	}
	assert.Contains(t, s.Try("", "daybook", "doctor").Stdout, refusal)
	assert.False(t, client.Running(journalDir(s)))
	assert.Empty(t, filesOfRoot(s.Project, s.Home))
}

func TestFilesThatRootLeftAreNamed(t *testing.T) {
	for _, c := range []struct {
		name, left string
		running    bool
	}{
		{"the whole journal", ".", false},
		{"the store, after an erasure", client.StoreDir, false},
		{"the lock", "service.lock", false},
		{"a service that still runs", client.InfoFile, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, user := newUsersSandbox(t)
			user("save", "-c", "decision", "Use PostgreSQL")
			user("stop")
			left, lock := filepath.Join(journalDir(s), c.left), client.Lock(journalDir(s))
			require.NoError(t, giveTo(0, left))
			if c.running {
				require.NoError(t, lock.Lock())
			}

			for _, args := range [][]string{{"save", "-c", "decision", "Use Kafka for events"}, {"list"}, {"doctor"}} {
				out, ok := user(args...)
				assert.False(t, ok, args)
				assert.Contains(t, out, left+" belongs to root", args)
				assert.Contains(t, out, "sudo chown -R 54321 "+journalDir(s), args)
				assert.NotRegexp(t, `ok +permissions`, out)
			}

			require.NoError(t, lock.Close())
			require.NoError(t, giveTo(ordinary, journalDir(s)))
			out, _ := user("list")
			assert.Contains(t, out, "use-postgresql")
		})
	}
}
