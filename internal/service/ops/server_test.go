package ops

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/rpc"
	"daybook/internal/host/adapters"
	"daybook/internal/ledger"
	"daybook/internal/lib/pack"
	"daybook/internal/project"
	"daybook/journal"
)

// A fixture is a Server on a real journal. It stands in for the Server's Process.
type fixture struct {
	*Server
	t       *testing.T
	reopens chan OpenOptions
	warned  []string
}

func newFixture(t *testing.T) *fixture {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", t.TempDir())
	p, err := project.Find(t.TempDir())
	require.NoError(t, err)
	f := &fixture{t: t}
	f.start(p, OpenOptions{})
	t.Cleanup(f.stop)
	return f
}

func (f *fixture) start(p project.Project, how OpenOptions) {
	f.reopens = make(chan OpenOptions, 1)
	j, err := journal.Open(f.t.Context(), journal.Options{
		Dir: p.JournalDir, BackupDir: project.BackupDir(), Thorough: how.Thorough, Recovery: how.Recovery,
	})
	require.NoError(f.t, err)
	f.Server, err = Start(f.t.Context(), Options{
		Project: p, Journal: j, Opened: how, Snapshot: ledger.ReadSnapshot(p.JournalDir), Process: f,
		Hosts: adapters.All(), Log: slog.New(slog.DiscardHandler),
	})
	require.NoError(f.t, err)
}

func (f *fixture) stop() {
	f.Close()
	f.journal.Close()
}

func (f *fixture) restart(how OpenOptions) {
	f.stop()
	f.start(f.project, how)
}

func (f *fixture) Reopen(next OpenOptions) {
	select {
	case f.reopens <- next:
	default:
	}
}

func (f *fixture) Fail(cause error)              { f.t.Error("the server failed:", cause) }
func (f *fixture) ShowProgress(string, int, int) {}

// try performs an operation as a client would, through its name and its encoding.
func try[Request, Result any](f *fixture, op rpc.Op[Request, Result], request Request) (result Result, _ error) {
	data, err := pack.Marshal(request)
	require.NoError(f.t, err)
	data, err = f.Perform(f.t.Context(), string(op), data, func(text string) { f.warned = append(f.warned, text) })
	if err != nil {
		return result, err
	}
	require.NoError(f.t, pack.Unmarshal(data, &result))
	return result, nil
}

// must is try for an operation that has to succeed.
func must[Request, Result any](f *fixture, op rpc.Op[Request, Result], request Request) Result {
	f.t.Helper()
	result, err := try(f, op, request)
	require.NoError(f.t, err)
	return result
}

func user() api.Caller { return api.Caller{Actor: events.Actor{Kind: events.ActorUser}}.Again() }

func decision(sentence string) api.SaveRequest {
	return api.SaveRequest{Caller: user(), Category: events.CategoryDecision, Sentence: sentence}
}
