package hooks_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/hooks"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall/stale"
	"daybook/internal/testing/sandbox"
	"daybook/journal"
)

// A store is the sample store, open in the test's own process.
type store struct {
	t            *testing.T
	project      project.Project
	ledger       *ledger.Ledger
	closeJournal func()
}

func openStore(t *testing.T) store {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	root := filepath.Join(dir, "project")
	require.NoError(t, os.CopyFS(filepath.Join(root, project.MemoryDir), sandbox.SampleStore()))
	p, err := project.Find(root)
	require.NoError(t, err)
	j, err := journal.Open(t.Context(), journal.Options{Dir: p.JournalDir, BackupDir: project.BackupDir()})
	require.NoError(t, err)
	s := store{t: t, project: p, closeJournal: sync.OnceFunc(j.Close)}
	t.Cleanup(s.closeJournal)
	s.ledger, err = ledger.Open(t.Context(), ledger.Options{
		Project: p, Journal: j, Snapshot: ledger.ReadSnapshot(p.JournalDir), Notices: notice.NewBoard(p.JournalDir, nil),
		Progress: func(string, int, int) {}, Log: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	return s
}

// handle has a new Handler answer one event.
func (s store) handle(in hookapi.Input) hookapi.Output {
	s.t.Helper()
	h := hooks.New(s.ledger, stale.New(s.ledger, s.project, slog.New(slog.DiscardHandler)), func(context.Context, string) {})
	defer h.Close()
	in.Session, in.Cwd = "one", s.project.Root
	out, err := h.Handle(s.t.Context(), &hookapi.Request{Input: in, Launch: s.project.Root})
	require.NoError(s.t, err)
	assert.True(s.t, h.Live("one"))
	return out
}

func TestTheBriefingComesAlthoughAnEditCannotBeTakenIn(t *testing.T) {
	s := openStore(t)
	require.NoError(t, os.WriteFile(filepath.Join(s.project.Root, project.MemoryDir, "decisions", "torn.json"), []byte("{"), 0o600))
	s.closeJournal()

	out := s.handle(hookapi.Input{Event: hookapi.SessionStart})

	require.NotNil(t, out.Specific)
	assert.Contains(t, given(out.Specific.AdditionalContext).ids(), wrapErrors)
	assert.Contains(t, out.SystemMessage, "Edits to the files in .claude/memory could not be taken in")
}

func TestOnlyTheWritesThatTheFirstReleaseHadNotToldOfAreTold(t *testing.T) {
	s := openStore(t)
	var last events.Event
	for n := range 3 {
		e := s.ledger.As(events.Actor{Kind: events.ActorAgent, Name: "claude"}).Event(events.ConfigChanged)
		e.Body.Setting = &events.Setting{Key: "retrieval.max_inject", Value: strconv.Itoa(n)}
		var err error
		last, err = s.ledger.Append(t.Context(), e)
		require.NoError(t, err)
	}
	untold := filepath.Join(s.project.JournalDir, "agent-writes", "notices")
	require.NoError(t, os.MkdirAll(untold, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(untold, "5f1d0c0ffee0a11e"), []byte(last.ID.String()), 0o600))

	prompt := hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: "hello"}
	assert.Contains(t, s.handle(prompt).SystemMessage, "daybook: Claude set retrieval.max_inject to 2. See")
	assert.Empty(t, s.handle(prompt).SystemMessage)
}
