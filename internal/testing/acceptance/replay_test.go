//go:build unix

package acceptance

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
	"daybook/projections/views"
)

// The same sequences run every time, unless -rapid.seed or -rapid.checks asks for others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func TestLiveProjectionsEqualReplayedOnes(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, home)
	}
	rapid.Check(t, func(t *rapid.T) {
		root, err := os.MkdirTemp(home, "project")
		require.NoError(t, err)
		s := &store{root: root}
		s.open(t)
		defer s.close()
		t.Repeat(map[string]func(*rapid.T){
			"save": s.save, "save more": s.save, "update": s.update, "move": s.move, "edit": s.edit,
			"age":     func(t *rapid.T) { s.age += time.Duration(rapid.IntRange(1, 60).Draw(t, "days")) * 24 * time.Hour },
			"restart": func(t *rapid.T) { s.close(); s.open(t) },
			"":        func(t *rapid.T) { require.NoError(t, s.enforce().Pass(t.Context())) },
		})
		s.redeliver(t)

		live, written := s.projections(), s.views(t)
		drift, err := s.Check(t.Context())
		require.NoError(t, err)
		require.Empty(t, drift)
		require.NoError(t, os.RemoveAll(filepath.Join(root, project.MemoryDir)))
		require.NoError(t, s.Replay(t.Context()))
		require.Equal(t, live, s.projections())
		require.Equal(t, written, s.views(t))
	})
}

// A store is a ledger on a real journal, whose consumers and clock the test drives.
type store struct {
	*ledger.Ledger
	Journal *journal.Journal
	root    string
	age     time.Duration
}

func (s *store) open(t *rapid.T) {
	p, err := project.Find(s.root)
	require.NoError(t, err)
	j, err := journal.Open(context.Background(), journal.Options{Dir: p.JournalDir, BackupDir: project.BackupDir()})
	require.NoError(t, err)
	s.Journal = j
	s.Ledger, err = ledger.Open(context.Background(), ledger.Options{
		Project: p, Journal: j, Snapshot: ledger.ReadSnapshot(p.JournalDir), Notices: notice.NewBoard(p.JournalDir, nil),
		Progress: func(string, int, int) {}, Log: slog.New(slog.DiscardHandler), Scrub: func() error { return nil },
	})
	require.NoError(t, err)
}

func (s *store) close() {
	s.Close()
	s.Journal.Close()
}

func (s *store) As(actor events.Actor) events.Command {
	return events.Command{Actor: actor, Now: events.At(clock.Now().Add(s.age))}
}

func (s *store) Config() *config.Config { return config.For(s.root).Load() }
func (s *store) Tell(string)            {}

func (s *store) user() events.Command { return s.As(events.Actor{Kind: events.ActorUser}) }

func (s *store) enforce() consumers.Enforce {
	return consumers.Enforce{Ledger: s, Live: func(string) bool { return false }}
}

// Few words make for many duplicates, and many summaries fill the window.
var (
	words      = []string{"postgres", "Postgres", "limit", "100", "배송", "🚚"}
	sentences  = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 1, 3), func(w []string) string { return strings.Join(w, " ") })
	categories = rapid.OneOf(rapid.Just(events.CategorySessionSummary), rapid.SampledFrom(events.Categories()))
)

func (s *store) save(t *rapid.T) {
	r, err := events.FromSentence(categories.Draw(t, "category"), sentences.Draw(t, "sentence"))
	require.NoError(t, err)
	r.Tags = rapid.SliceOfN(rapid.SampledFrom(words), 0, 2).Draw(t, "tags")
	require.NoError(t, r.Tidy())
	proposal, err := s.Append(t.Context(), s.user().Propose(r, events.Notes{}, events.Proposal{Sentence: true}))
	require.NoError(t, err)
	require.NoError(t, consumers.Dedup{Ledger: s}.Handle(t.Context(), []events.Event{proposal}))
}

func (s *store) pick(t *rapid.T) *events.Memory {
	all := s.projections().memories
	if len(all) == 0 {
		t.Skip("there is no memory yet")
	}
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "memory")]
}

func (s *store) update(t *rapid.T) {
	m := s.pick(t)
	wanted, err := m.Record.Patched(fmt.Appendf(nil, `{"title": %q}`, sentences.Draw(t, "title")))
	require.NoError(t, err)
	if e, refusal := s.user().Update(m, wanted, func(string) bool { return true }); refusal == nil {
		_, err = s.Append(t.Context(), e)
		require.NoError(t, err)
	}
}

func (s *store) move(t *rapid.T) {
	types := []events.Type{events.MemoryRetired, events.MemoryRestored, events.MemoryArchived, events.MemoryUnarchived}
	if e, refusal := s.user().Move(s.pick(t), rapid.SampledFrom(types).Draw(t, "type")); refusal == nil {
		_, err := s.Append(t.Context(), e)
		require.NoError(t, err)
	}
}

// edit changes a view by hand, or breaks it.
func (s *store) edit(t *rapid.T) {
	m := s.pick(t)
	if m.Cleaned() {
		t.Skip("it has no view")
	}
	r := m.Record.Clone()
	r.Title = fmt.Sprint("Edited after event ", m.Head.Seq)
	text := rapid.SampledFrom([][]byte{r.JSON(), bytes.ReplaceAll(r.JSON(), []byte("\n"), []byte("\r\n")), []byte("{")}).Draw(t, "text")
	require.NoError(t, os.WriteFile(filepath.Join(s.root, views.PlaceOf(r).Path()), text, 0o600))
	require.NoError(t, s.AdoptEdits(t.Context()))
}

// redeliver hands every event to the consumers again, which must change nothing.
func (s *store) redeliver(t *rapid.T) {
	head := s.Journal.Head()
	for e, err := range s.Journal.Read(t.Context(), 1) {
		require.NoError(t, err)
		if e.Type == events.MemoryProposed {
			require.NoError(t, consumers.Dedup{Ledger: s}.Handle(t.Context(), []events.Event{e, e}))
		}
		require.NoError(t, s.enforce().Handle(t.Context(), []events.Event{e}))
	}
	require.Equal(t, head, s.Journal.Head())
}

type projections struct {
	memories []*events.Memory
	rankings []string
}

func (s *store) projections() (p projections) {
	all := func(*events.Memory) bool { return true }
	s.Read(func(st *state.State) {
		p.memories = st.Sorted(all)
		for _, word := range words {
			for _, hit := range st.Search(word, 100, all) {
				p.rankings = append(p.rankings, fmt.Sprintf("%s: %s %.6f", word, hit.Record.Name(), hit.Score))
			}
		}
	})
	return p
}

// views leaves out the files that were moved aside, which are the user's.
func (s *store) views(t *rapid.T) map[string]string {
	found := files(t, s.root)
	for path := range found {
		if strings.Contains(path, ".invalid.") {
			delete(found, path)
		}
	}
	return found
}
