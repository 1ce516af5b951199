//go:build unix

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
	"daybook/internal/testing/sandbox"
)

func TestNewerBinaryTakesOverOnce(t *testing.T) {
	s := newSandbox(t)
	older, newer := filepath.Join(sandbox.Release(t, "1.9.0"), "daybook"), filepath.Join(sandbox.Release(t, "1.10.0"), "daybook")
	s.Run(older, "save", "-c", "decision", "Use PostgreSQL")
	first := servicePID(s)
	s.Run(newer, "list")
	second := client.ReadInfo(journalDir(s))
	assert.NotEqual(t, first, second.PID)
	assert.Equal(t, "1.10.0", second.Version.Release)

	for _, binary := range []string{older, newer, older, newer} {
		assert.Contains(t, s.Run(binary, "list"), "use-postgresql")
		assert.Equal(t, second.PID, servicePID(s))
	}
	assert.Contains(t, s.Try("", older, "serve").Stderr, "already running")
}

func TestServiceExitsByItself(t *testing.T) {
	t.Run("when idle", func(t *testing.T) {
		s := newSandbox(t)
		s.AddSampleStore()
		s.Run("daybook", "serve", "--idle", "1ms")
		assert.False(t, client.Running(journalDir(s)))
		assert.NoFileExists(t, client.ReadInfo(journalDir(s)).Socket)
	})
	t.Run("when its journal is gone", func(t *testing.T) {
		s := newSandbox(t)
		save(s, "Use PostgreSQL")
		socket, elsewhere := client.ReadInfo(journalDir(s)).Socket, filepath.Join(s.Dir, "trash")
		require.NoError(t, os.Rename(s.Project, elsewhere))
		require.Eventually(t, func() bool { return !client.Running(elsewhere + "/.git/daybook") }, wait, poll)
		assert.NoFileExists(t, socket)
		assert.NoDirExists(t, s.Project, "it does not bring a deleted project back")
	})
}

// send makes one try at a request, as a client does that cannot tell whether an earlier one arrived.
func send[Request, Result any](t *testing.T, s *sandbox.Sandbox, op rpc.Op[Request, Result], request Request) (result Result) {
	waitForService(s)
	conn, err := rpc.Dial(client.ReadInfo(journalDir(s)).Socket)
	require.NoError(t, err)
	data, err := pack.Marshal(request)
	require.NoError(t, err)
	data, err = conn.Call(t.Context(), string(op), data, rpc.Listener{})
	require.NoError(t, err)
	require.NoError(t, pack.Unmarshal(data, &result))
	return result
}

func TestRetriedWriteIsAppliedOnce(t *testing.T) {
	s := newSandbox(t)
	caller := api.Caller{Actor: events.Actor{Kind: events.ActorUser}}
	saving := api.SaveRequest{Caller: caller.Again(), Category: events.CategoryDecision, Sentence: "Use PostgreSQL"}
	updating := api.UpdateRequest{Caller: caller.Again(), ID: "use-postgresql", Patch: []byte(`{"title": "Use 17"}`), IfRevision: new(1)}
	retiring := api.MoveRequest{Caller: caller.Again(), ID: "use-postgresql", Type: events.MemoryRetired}
	try := func() []api.Written {
		return []api.Written{send(t, s, api.Save, saving), send(t, s, api.Update, updating), send(t, s, api.Move, retiring)}
	}
	first := try()
	s.Run("daybook", "restore", "use-postgresql")
	assert.Equal(t, first, try())
	s.Run("daybook", "stop")
	assert.Equal(t, first, try(), "the next service knows too")
	assert.EqualValues(t, 5, waitForService(s))
}

func TestServiceInheritsNoKeys(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	s := newSandbox(t)
	s.Env = append(s.Env, "ANTHROPIC_API_KEY=made-up", "DATABASE_URL=made-up")
	waitForService(s)
	environment := s.Read(fmt.Sprintf("/proc/%d/environ", servicePID(s)))
	assert.Contains(t, strings.Split(environment, "\x00"), "HOME="+s.Home)
	assert.NotContains(t, environment, "made-up")
}

func TestFailedStartNamesItsCause(t *testing.T) {
	s := newSandbox(t)
	s.Write(filepath.Join(s.Dir, "run", fmt.Sprintf("daybook-%d", os.Getuid())), "not a folder")
	r := s.Try("", "daybook", "list")
	assert.Equal(t, 1, r.Code)
	assert.Contains(t, r.Stderr, "the service could not start: the socket directory")
}

func TestFilesAreTheOwnersAlone(t *testing.T) {
	s := newSandbox(t)
	save(s, "Use PostgreSQL")
	socket := client.ReadInfo(journalDir(s)).Socket
	for path, mode := range map[string]os.FileMode{
		journalDir(s): 0o700, filepath.Dir(socket): 0o700, s.Path(memoryDir + "decisions"): 0o700,
		s.Path(memoryDir + "decisions/use-postgresql.json"):  0o600,
		sandbox.JSON[api.Status](s, "status").Journal.Backup: 0o600,
	} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), path)
	}
}

func TestTheServiceOfAFolderThatIsRenamedOutsideGitExits(t *testing.T) {
	s := newSandbox(t)
	require.NoError(t, os.RemoveAll(s.Path(".git")))
	save(s, "Use PostgreSQL")
	dir := sandbox.JSON[api.Status](s, "status").Journal.Dir
	require.True(t, client.Running(dir))
	require.NoError(t, os.Rename(s.Project, s.Project+"-renamed"))
	require.Eventually(t, func() bool { return !client.Running(dir) }, wait, poll)
	assert.NoDirExists(t, s.Project)
}
