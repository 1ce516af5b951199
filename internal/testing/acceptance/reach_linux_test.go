package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// A place runs commands on the sandbox's project in namespaces of its own, as a container does.
type place struct {
	*sandbox.Sandbox
	root  string // the project, as it is spelled there
	setup string // a shell script that ends in root
	t     *testing.T
}

func newPlace(t *testing.T, s *sandbox.Sandbox, root string, steps ...string) place {
	t.Helper()
	if out, err := exec.Command("unshare", "-rmu", "mount", "-t", "tmpfs", "none", s.Home).CombinedOutput(); err != nil {
		t.Skipf("needs unshare and mount namespaces: %v %s", err, out)
	}
	s.Link("unshare", "mount", "hostname")
	s.Env = append(s.Env, sandbox.HookSlack)
	require.NoError(t, os.MkdirAll(root, 0o700))
	return place{s, root, "set -e; " + strings.Join(append(steps, "cd '"+root+"'"), "; "), t}
}

const hideRuntime = `mount -t tmpfs none "$XDG_RUNTIME_DIR"`

// newContainer has the project at another path, and a name, a home and a runtime folder of its own.
func newContainer(t *testing.T, s *sandbox.Sandbox, steps ...string) place {
	t.Helper()
	root := filepath.Join(s.Dir, "workspaces", strings.Repeat("long-", 20)+"app") // too long for a socket's address
	home, run := filepath.Join(s.Dir, "container-home"), filepath.Join(s.Dir, "container-run")
	require.NoError(t, os.Mkdir(run, 0o700))
	s.Write(filepath.Join(home, ".clock"), s.Read(filepath.Join(s.Home, ".clock")))
	return newPlace(t, s, root, append([]string{
		"hostname devcontainer", "mount --bind . " + root, "mount -t tmpfs none " + s.Project, "mount -t tmpfs none " + s.Home,
		"mount --bind " + run + ` "$XDG_RUNTIME_DIR"`, "export HOME=" + home,
	}, steps...)...)
}

func (p place) try(stdin string, args ...string) sandbox.Result {
	return p.Try(stdin, "unshare", append([]string{"-rmu", "sh", "-c", p.setup + `; exec "$@"`, "sh"}, args...)...)
}

func (p place) daybook(args ...string) string {
	p.t.Helper()
	r := p.try("", append([]string{"daybook"}, args...)...)
	require.Zero(p.t, r.Code, r.Stderr)
	return r.Stdout
}

// hook returns what the hook prints for an event of one session.
func (p place) hook(in hookapi.Input) string {
	p.t.Helper()
	in.Session = "elsewhere"
	in.Cwd = filepath.Join(p.root, in.Cwd)
	payload, err := json.Marshal(in)
	require.NoError(p.t, err)
	r := p.try(string(payload), "daybook-hook")
	require.Zero(p.t, r.Code, r.Stderr)
	return r.Stdout
}

func TestTwoSpellingsAreOneProject(t *testing.T) {
	for _, kind := range []string{"repository", "plain folder"} {
		t.Run(kind, func(t *testing.T) {
			s := newSandbox(t)
			if kind != "repository" {
				require.NoError(t, os.RemoveAll(s.Path(".git")))
			}
			root := filepath.Join(s.Dir, "PROJECT")
			other := newPlace(t, s, root, "mount --bind . "+root, "hostname renamed")
			save(s, "Use PostgreSQL")
			here := sandbox.JSON[api.Status](s, "status")

			var there api.Status
			require.NoError(t, json.Unmarshal([]byte(other.daybook("status", "--json")), &there))
			assert.Equal(t, here.Service, there.Service)
			assert.Equal(t, root, there.Project)

			other.daybook("disable")
			assert.False(t, client.Running(here.Journal.Dir))
			assert.False(t, sandbox.JSON[api.Status](s, "status").Enabled)
			s.Run("daybook", "enable")
			assert.NotContains(t, other.daybook("status"), "off;")
			assert.Equal(t, 1, strings.Count(other.daybook("projects"), "running"))
		})
	}
}

func TestAHiddenRuntimeFolderIsGoneAround(t *testing.T) {
	s := newSandbox(t)
	hidden := newPlace(t, s, s.Project, hideRuntime)
	save(s, "Use PostgreSQL")
	first, shared := servicePID(s), filepath.Join(journalDir(s), client.SharedSocket)
	assert.NoFileExists(t, shared, "nobody has asked for it")

	hidden.daybook("save", "-c", "constraint", "Labels are 4 by 6 inches")
	hidden.daybook("backup", filepath.Join(s.Home, "copy"))
	assert.Equal(t, first, servicePID(s))
	assert.Equal(t, "stopped\n", hidden.daybook("stop"))
	assert.NoFileExists(t, shared)
}

const rateLimit = `{"category":"constraint","title":"The carrier allows 5 requests a second","related_files":["src/carrier.go"],
	"content":{"kind":"limitation","rule":"The carrier allows 5 requests a second","impact":["Batch them"],"severity":"high","active":true}}`

// checkRecallAndGuards checks what a session in a container gets, with or without the service.
func checkRecallAndGuards(t *testing.T, c place) {
	t.Helper()
	assert.Contains(t, c.daybook("search", "postgresql"), "use-postgresql")
	assert.Contains(t, c.daybook("show", "use-postgresql"), "Use PostgreSQL")

	read := hookapi.Input{Event: "PostToolUse", Cwd: "src", Tool: "Read"}
	read.ToolInput.File = filepath.Join(c.root, "src/carrier.go")
	recalled := c.hook(read)
	assert.Contains(t, recalled, "5 requests a second")
	assert.Contains(t, recalled, c.root+"/.claude/memory/constraints/")
	assert.NotContains(t, recalled, c.Project)
	assert.NotContains(t, c.hook(read), "5 requests a second", "the session has it already")
	assert.Contains(t, c.hook(hookapi.Input{Event: "UserPromptSubmit", Prompt: "why do we use PostgreSQL?"}), "use-postgresql")
	assert.Contains(t, c.hook(hookapi.Input{Event: "SessionStart", Source: "clear"}), "5 requests a second")

	for command, named := range map[string]string{
		"rm ../.claude/memory/index.md":                             c.root + "/.claude/memory/index.md",
		"rm " + c.root + "/.claude/memory/index.md":                 c.root + "/.claude/memory/index.md",
		"touch ~/.config/daybook/config.json":                       c.Dir + "/container-home/.config/daybook/config.json",
		"touch " + c.Dir + "/container-home/.config/daybook/x.json": c.Dir + "/container-home/.config/daybook/x.json",
		"rm " + c.root + "/src/carrier.go":                          "",
	} {
		shell := hookapi.Input{Event: "PreToolUse", Cwd: "src", Tool: "Bash"}
		shell.ToolInput.Command = command
		verdict := c.hook(shell)
		assert.Equal(t, named != "", strings.Contains(verdict, `"deny"`), command)
		assert.Contains(t, verdict, named, command)
	}
}

func newSharedProject(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	s := newSandbox(t)
	s.Write("src/carrier.go", "package src\n")
	s.Write("limit.json", rateLimit)
	s.Run("daybook", "save", "limit.json")
	save(s, "Use PostgreSQL")
	return s
}

func TestAContainerSharesTheHostsService(t *testing.T) {
	s := newSharedProject(t)
	c, first := newContainer(t, s), servicePID(s)
	checkRecallAndGuards(t, c)

	c.daybook("save", "-c", "preference", "Write short commit subjects")
	assert.Contains(t, s.Run("daybook", "list"), "write-short-commit-subjects")
	assert.Contains(t, c.daybook("status"), c.root+"/.git/daybook")
	assert.Contains(t, c.daybook("backup", "copy"), c.root+"/copy")
	assert.FileExists(t, s.Path("copy"))
	assert.Contains(t, c.try("", "daybook", "backup", filepath.Join(s.Dir, "copy")).Stderr, "use a path inside "+c.root)
	assert.NoFileExists(t, filepath.Join(s.Dir, "copy"))

	c.hook(hookapi.Input{Event: "Stop", Transcript: filepath.Join(s.Dir, "only-in-the-container.jsonl")})
	assert.Contains(t, c.hook(hookapi.Input{Event: "UserPromptSubmit", Prompt: "go on"}), "is not captured")
	assert.Equal(t, first, servicePID(s))
}

func TestAContainerThatNoSocketReachesIsReadOnly(t *testing.T) {
	s := newSharedProject(t)
	share, longAgo := filepath.Join(journalDir(s), client.ShareFile), time.Now().Add(-time.Hour)
	s.Write(share, "")
	require.NoError(t, os.Chtimes(share, longAgo, longAgo))
	s.Run("daybook", "stop")
	seq := waitForService(s)
	c := newContainer(t, s, "mount --bind /dev/null "+s.Dir+"/workspaces/*/.git/daybook/"+client.SharedSocket)

	assert.Contains(t, c.hook(hookapi.Input{Event: "UserPromptSubmit", Prompt: "hello"}), "none is saved or captured")
	assert.NotContains(t, c.hook(hookapi.Input{Event: "UserPromptSubmit", Prompt: "hello"}), "none is saved or captured")
	checkRecallAndGuards(t, c)
	for _, args := range [][]string{{"save", "-c", "decision", "Use Redis"}, {"retire", "use-postgresql"}, {"status"}, {"stop"}} {
		r := c.try("", append([]string{"daybook"}, args...)...)
		assert.Equal(t, 1, r.Code, args)
		assert.Contains(t, r.Stderr, `does not reach this container or machine; run this there, or run "daybook stop" there`, args)
	}
	assert.Equal(t, seq, waitForService(s))

	save(s, "Use Kafka for events")
	s.Run("daybook", "erase", "use-postgresql", "--yes")
	waitForService(s)
	listed := c.try("", "daybook", "list")
	assert.Contains(t, listed.Stdout, "use-kafka-for-events")
	assert.NotContains(t, listed.Stdout, "postgresql")
	assert.Contains(t, listed.Stderr, "warning: memory is read-only here")
	assert.Error(t, exec.Command("grep", "-rqi", "postgresql", filepath.Join(s.Dir, "container-run"), filepath.Join(s.Dir, "container-home")).Run())
}

// withoutUnixSockets runs daybook under the rule that Claude Code's sandbox has on Linux: creating a unix
// socket fails with EPERM.
func withoutUnixSockets(t *testing.T, s *sandbox.Sandbox, args ...string) (r sandbox.Result) {
	t.Helper()
	const load, equal, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	const callNumber, firstArgument = 0, 16 // offsets in seccomp_data
	filter := []unix.SockFilter{
		{Code: load, K: callNumber}, {Code: equal, K: unix.SYS_SOCKET, Jf: 3},
		{Code: load, K: firstArgument}, {Code: equal, K: unix.AF_UNIX, Jf: 1},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}, {Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // The filter binds this thread and its children, and the thread ends with the goroutine.
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
			done <- errno
			return
		}
		r = s.Try("", "daybook", args...)
		done <- nil
	}()
	err := <-done
	if err != nil {
		t.Skipf("needs seccomp: %v", err)
	}
	return r
}

func TestBlockedSocketsAreNamed(t *testing.T) {
	s := newSandbox(t)
	const cause = "unix sockets are blocked here"
	assert.Contains(t, withoutUnixSockets(t, s, "list").Stderr, cause)
	assert.NoDirExists(t, journalDir(s), "no service is started where it cannot listen")

	save(s, "Use PostgreSQL")
	for _, running := range []bool{true, false} {
		assert.Contains(t, withoutUnixSockets(t, s, "search", "postgresql").Stdout, "use-postgresql")
		for _, args := range [][]string{{"status"}, {"save", "-c", "decision", "Use Redis"}} {
			r := withoutUnixSockets(t, s, args...)
			assert.Equal(t, 1, r.Code)
			assert.Contains(t, r.Stderr, cause)
			assert.Contains(t, r.Stderr, "MCP tools")
		}
		assert.Equal(t, running, client.Running(journalDir(s)))
		s.Run("daybook", "stop")
	}
}

func TestABusyServiceIsWaitedFor(t *testing.T) {
	s := newSandbox(t)
	save(s, "Use PostgreSQL")
	s.Run("daybook", "stop")
	lock, busy := client.Lock(journalDir(s)), client.BusyLock(journalDir(s))
	require.NoError(t, busy.RLock())
	require.NoError(t, lock.Lock())
	const longerThanAnyGivingUp = 1500 * time.Millisecond
	time.AfterFunc(longerThanAnyGivingUp, func() { _, _ = lock.Close(), busy.Close() })
	save(s, "Use Kafka for events")

	s.Run("daybook", "stop")
	idle := client.Lock(journalDir(s))
	require.NoError(t, idle.Lock())
	defer idle.Close()
	assert.Contains(t, s.Try("", "daybook", "status").Stderr, fmt.Sprintf("its socket %s is hidden", client.ReadInfo(journalDir(s)).Socket))
}
