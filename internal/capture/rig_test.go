//go:build !windows

package capture_test

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/host/adapters"
	"daybook/internal/host/claude/adapter"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/vectors"
	"daybook/journal"
	"daybook/projections/consumers"
)

// A rig is a Runner in this process, on a real journal and with the fake claude.
type rig struct {
	*capture.Runner
	t       *testing.T
	home    string
	project project.Project
	idle    capture.IdleWork
	logins  map[string]host.Login // of the sessions that have no short key of their own
	stop    func()
}

// newRig returns a rig that has yet to be started.
func newRig(t *testing.T) *rig {
	r := &rig{t: t, home: t.TempDir(), stop: func() {}}
	for _, name := range []string{"cat", "sleep"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, r.path(name)))
	}
	for _, name := range []string{"HOME", "PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, r.home)
	}
	r.write("claude", fakeClaude)
	r.write("result", drafted(decision(sqlite[0], decided)))
	r.write("shop/.claude/memory/memory-config.json", "{}")
	r.project = project.Project{Root: r.path("shop"), JournalDir: r.path("journal")}
	t.Cleanup(func() { r.stop() })
	return r
}

// withFakeTime runs a test in a bubble, whose clock moves only when everything in it waits.
func withFakeTime(t *testing.T, test func(t *testing.T, r *rig)) {
	// NATS pools its timers, and a timer must not cross a bubble's border. Two collections empty a pool.
	emptyPools := func() { runtime.GC(); runtime.GC() }
	emptyPools()
	defer emptyPools()
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		defer func() {
			r.stop()
			time.Sleep(time.Minute) // for the server's last goroutines
		}()
		test(t, r)
	})
}

// advance moves the fake clock, and waits for all that this sets off.
func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// consumerLedger gives a ledger the methods that the consumers ask for.
type consumerLedger struct {
	*ledger.Ledger
	options capture.Options
}

func (l consumerLedger) Config() *config.Config { return l.options.Config.Load() }
func (l consumerLedger) Tell(text string)       { l.options.Notices.Post(text) }

// start stops the Runner, if there is one, and starts another as a new process would.
func (r *rig) start() {
	r.stop()
	ctx, cancel := context.WithCancel(context.Background())
	log := slog.New(slog.DiscardHandler)
	o := capture.Options{
		Hosts: append(adapters.All(), otherHost{}), Project: r.project, Config: config.For(r.project.Root), Notices: notice.NewBoard(r.project.JournalDir, log), Log: log, Idle: r.idle,
	}
	var err error
	o.Journal, err = journal.Open(ctx, journal.Options{Dir: r.project.JournalDir, BackupDir: r.path("backups")})
	require.NoError(r.t, err)
	o.Ledger, err = ledger.Open(ctx, ledger.Options{
		Project: r.project, Journal: o.Journal, Snapshot: ledger.ReadSnapshot(r.project.JournalDir), Notices: o.Notices, Log: log,
		Progress: func(string, int, int) {}, Scrub: func() error { return nil },
	})
	require.NoError(r.t, err)
	o.Retriever = rank.Ranker{Ledger: o.Ledger, Vectors: vectors.New(o.Ledger, r.project.JournalDir, r.path("no-model"), log)}
	r.Runner, err = capture.New(ctx, o)
	require.NoError(r.t, err)

	var workers sync.WaitGroup
	for _, h := range []journal.Handler{consumers.Dedup{Ledger: consumerLedger{o.Ledger, o}}, r.Runner} {
		c, err := o.Journal.Consume(ctx, h, 1)
		require.NoError(r.t, err)
		workers.Go(func() { assert.NoError(r.t, c.Run(ctx)) })
	}
	workers.Go(func() { assert.NoError(r.t, r.Run(ctx)) })
	r.stop = sync.OnceFunc(func() {
		cancel()
		workers.Wait()
		o.Ledger.Close()
		o.Journal.Close()
	})
}

func (r *rig) path(name string) string { return filepath.Join(r.home, name) }

func (r *rig) write(name, text string) {
	require.NoError(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	require.NoError(r.t, os.WriteFile(r.path(name), []byte(text), 0o700))
}

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

// block puts a directory in the place of a file, so that the file cannot be written.
func (r *rig) block(name string) (unblock func()) {
	r.write(name+"/obstacle", "")
	return func() { require.NoError(r.t, os.RemoveAll(r.path(name))) }
}

func (r *rig) calls() int { return strings.Count(r.read("calls"), "\n") }

func (r *rig) say(session, role, text string) {
	r.write(session+".jsonl", r.read(session+".jsonl")+line(role, text))
}

func (r *rig) login(session string) host.Login {
	if login, ok := r.logins[session]; ok {
		return login
	}
	return r.withKey("key-of-session-" + session)
}

func (r *rig) withKey(key string) host.Login {
	return host.Login{"PATH=" + r.home, "ANTHROPIC_API_KEY=" + key}
}

// spool does the first half of what a hook does, and returns its request.
func (r *rig) spool(kind spool.Kind, session string) capture.Trigger {
	spooled := spool.Trigger{Kind: kind, Session: session, Transcript: r.path(session + ".jsonl"), Launch: r.project.Root, Time: time.Now().UnixNano()}
	spooled.Fingerprint, spooled.Gateway = adapter.Claude{}.Fingerprint(r.login(session))
	spooled.Hidden = !r.login(session).Whole()
	id, err := spool.Put(r.project.JournalDir, spooled)
	require.NoError(r.t, err)
	return capture.Trigger{ID: id, Kind: kind, Session: session, Transcript: spooled.Transcript}
}

// send does the second half.
func (r *rig) send(t capture.Trigger) {
	r.Touch(t.Session, r.login(t.Session), false)
	r.Notify(t)
}

// decide plays a turn that is worth a capture.
func (r *rig) decide(kind spool.Kind, session string) {
	r.say(session, "user", decided)
	r.send(r.spool(kind, session))
}

func (r *rig) events(t events.Type) (found []events.Event) {
	for e, err := range r.Journal.Read(r.t.Context(), 1) {
		require.NoError(r.t, err)
		if e.Type == t {
			found = append(found, e)
		}
	}
	return found
}
