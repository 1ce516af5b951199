package agents

import (
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/lib/pack"
)

const (
	started   = events.AgentStarted
	completed = events.AgentCompleted
	failed    = events.AgentFailed
)

var epoch = time.Date(2026, time.March, 1, 23, 59, 0, 0, time.UTC) // so that most stories pass midnight

func second(n int) events.Instant { return events.At(epoch.Add(time.Duration(n) * time.Second)) }

// A story is a journal that the tracker's rules write. Its times are seconds after epoch.
type story struct {
	index   Index
	journal []events.Event
	session string
}

func newStory() *story { return &story{session: "s1"} }

func (s *story) command(kind events.ActorKind, at int) events.Command {
	return events.Command{Actor: events.Actor{Kind: kind, Session: s.session}, Now: second(at)}
}

func (s *story) commit(batch ...events.Event) {
	for _, e := range batch {
		e.Seq = uint64(len(s.journal) + 1)
		binary.BigEndian.PutUint64(e.ID[8:], e.Seq)
		s.index.Apply(&e)
		s.journal = append(s.journal, e)
	}
}

func (s *story) hand(at int, t events.Type, agent string) {
	s.commit(s.index.Record(s.command(events.ActorUser, at), t, events.AgentRun{Agent: agent, Message: string(t)}))
}

func (s *story) ran(agent string, from, to int) {
	id := fmt.Sprint(agent, from)
	s.hook(from, started, id, agent)
	s.hook(to, completed, id, agent)
}

// hook journals every sighting at the same late time, as the spool would.
func (s *story) hook(at int, t events.Type, id, agent string) {
	s.commit(s.index.Observe(s.command(events.ActorHook, 5000), t, events.AgentRun{ID: id, Agent: agent, At: second(at)})...)
}

func (s *story) end(at int) {
	s.commit(s.index.Interrupt(s.command(events.ActorHook, at), second(at), "")...)
}

func (s *story) summary(t *testing.T, at int, pipeline ...string) Summary {
	t.Helper()
	h, err := Fold(func(yield func(events.Event, error) bool) {
		for _, e := range s.journal {
			yield(e, nil)
		}
	})
	require.NoError(t, err)
	return h.Summarize(h.Sessions(), pipeline, second(at).Time())
}

func TestWhichRunAnEventBelongsTo(t *testing.T) {
	for name, c := range map[string]struct {
		tell func(*story)
		want []string
	}{
		"an ending closes its agent's latest open run": {func(s *story) {
			s.hand(0, started, "a")
			s.hand(10, started, "a")
			s.hand(20, started, "b")
			s.hand(70, completed, "a")
		}, []string{"a running 100s", "a completed 60s", "b running 80s"}},
		"an ending without a start is a run": {func(s *story) {
			s.hand(5, completed, "a")
			s.hand(6, completed, "a")
		}, []string{"a completed 0s", "a completed 0s"}},
		"an ending stays in its session": {func(s *story) {
			s.hand(0, started, "a")
			s.session = "s2"
			s.hand(5, failed, "a")
		}, []string{"a failed 0s", "a running 100s"}},
		"subagents of one type end by their ids": {func(s *story) {
			s.hook(0, started, "x", "a")
			s.hook(1, started, "y", "a")
			s.hook(4, completed, "x", "a")
		}, []string{"a completed 4s", "a running 99s"}},
		"a sighting that arrives twice counts once": {func(s *story) {
			s.hook(0, started, "x", "a")
			s.ran("a", 1, 3)
			s.ran("a", 1, 3)
			s.hook(0, started, "x", "a")
		}, []string{"a running 100s", "a completed 2s"}},
		"a start may arrive after its stop": {func(s *story) {
			s.hook(9, completed, "x", "a")
			s.hook(2, started, "x", "a")
		}, []string{"a completed 7s"}},
		"a stop that another hook blocked gives way to the real one": {func(s *story) {
			s.ran("a", 0, 3)
			s.hook(8, completed, "a0", "a")
		}, []string{"a completed 8s"}},
		"a subagent that is sent more work runs again": {func(s *story) {
			s.ran("a", 0, 3)
			s.hook(50, started, "a0", "a")
			s.hook(3, completed, "a0", "a")
		}, []string{"a completed 3s", "a running 50s"}},
		"a failure told by hand outlasts the hook's stop": {func(s *story) {
			s.hook(0, started, "x", "a")
			s.hand(5, failed, "a")
			s.hook(6, completed, "x", "a")
		}, []string{"a failed 5s"}},
		"a session's end interrupts only what it had open": {func(s *story) {
			s.ran("a", 0, 3)
			s.hand(4, started, "b")
			s.hook(30, started, "x", "resumed")
			s.end(10)
		}, []string{"a completed 3s", "b interrupted 6s", "resumed running 70s"}},
		"an interrupted subagent may yet report, from another session": {func(s *story) {
			s.hook(0, started, "x", "a")
			s.end(10)
			s.session = "after-clear"
			s.hook(8, completed, "x", "a")
		}, []string{"a completed 8s"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			c.tell(s)
			var got []string
			for _, run := range s.summary(t, 100).Runs {
				got = append(got, fmt.Sprintf("%s %s %gs", run.Agent, run.Status, run.Seconds))
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestASubagentWhoseSessionDiedIsInterruptedAfterADay(t *testing.T) {
	s := newStory()
	s.hook(0, started, "x", "scout")
	s.hand(1, started, "trainer")
	runs := s.summary(t, 25*3600).Runs
	assert.Equal(t, Interrupted, runs[0].Status)
	assert.Zero(t, runs[0].Seconds)
	assert.Equal(t, Running, runs[1].Status, "a run by hand takes as long as it takes")
}

func TestARetryThatSucceedsCompletesItsStepOnce(t *testing.T) {
	s := newStory()
	for i, outcome := range []events.Type{failed, failed, completed, completed} {
		s.hand(100*i, started, "planner")
		s.hand(100*i+60, outcome, "planner")
	}
	s.hand(400, started, "coder")

	summary := s.summary(t, 420, "planner", "coder", "reviewer")
	var attempts []int
	for _, run := range summary.Runs {
		attempts = append(attempts, run.Attempt)
	}
	assert.Equal(t, []int{1, 2, 3, 1, 1}, attempts)
	assert.Equal(t, summary.Runs[1].ID, summary.Runs[2].RetryOf)
	session := summary.Sessions[0]
	assert.Equal(t, 2, session.Retries)
	assert.Equal(t, []Step{{"planner", Completed, 4}, {"coder", Running, 1}, {"reviewer", Pending, 0}}, session.Agents)
	assert.Equal(t, &Progress{Done: 1, Total: 3, Percent: 33, RemainingSeconds: new(40.0 + 60)}, session.Progress)
}

func TestTheTimeRemainingComesFromEachAgentsOwnPast(t *testing.T) {
	s := newStory()
	s.hand(0, started, "quick")
	assert.Nil(t, s.summary(t, 1, "quick").Sessions[0].Progress.RemainingSeconds)

	s.hand(10, completed, "quick")
	s.ran("slow", 10, 300)
	s.session = "s2"
	s.ran("quick", 400, 410)
	assert.Equal(t, new(290.0), s.summary(t, 500, "quick", "slow").Sessions[0].Progress.RemainingSeconds)
}

func TestOnlyRunsThatWentOnTogetherOverlap(t *testing.T) {
	s := newStory()
	s.ran("first", 0, 1) // starts as close as the next, but is over by then
	s.ran("long", 1, 61)
	s.ran("inside", 11, 21)
	s.ran("late", 51, 81)
	s.ran("after", 81, 90)
	s.hook(0, started, "x", "lost")
	s.end(100)

	session := s.summary(t, 100).Sessions[0]
	assert.Equal(t, []Overlap{{
		Runs: []string{"long1", "inside11", "late51"}, Agents: []string{"long", "inside", "late"},
		StartedAt: Time(second(1)), Seconds: 80, SavedSeconds: 20,
	}}, session.Overlaps)
	assert.InDelta(t, 20, session.SavedSeconds, 0)
}

func TestTheCurrentSessionPassesMidnightAndThenGoesIdle(t *testing.T) {
	s := newStory()
	assert.Equal(t, "20260301-235900", s.index.Current(second(0)))
	s.hand(0, started, "a")
	assert.Equal(t, "s1", s.index.Current(second(48*3600)), "a run is open")
	s.hand(10, completed, "a")
	assert.Equal(t, "s1", s.index.Current(second(3600)))
	assert.Equal(t, "20260302-125900", s.index.Current(second(13*3600)))
}

func TestErasedEventsLeaveNoText(t *testing.T) {
	s := newStory()
	s.hand(0, started, "a")
	s.hand(5, failed, "a")
	s.hand(6, started, "b")
	s.end(9)
	for _, i := range []int{1, 2} {
		s.journal[i].Body, s.journal[i].Erased = events.Body{}, true
	}
	runs := s.summary(t, 10).Runs
	require.Len(t, runs, 1)
	assert.Equal(t, Failed, runs[0].Status)
	assert.Empty(t, runs[0].Message)
}

func TestTheIndexIsBoundedAndHoldsNoText(t *testing.T) {
	s := newStory()
	s.hand(0, started, "patient-agent")
	for i := range 2 * keptRuns {
		s.ran("busy-agent", i, i+1)
	}
	stored, err := pack.Marshal(&s.index)
	require.NoError(t, err)
	assert.Len(t, s.index.Marks, keptRuns)
	assert.NotContains(t, string(stored), "-agent")

	s.index = Index{}
	require.NoError(t, pack.Unmarshal(stored, &s.index))
	s.hand(3000, completed, "patient-agent")
	assert.InDelta(t, 3000, s.summary(t, 4000).Runs[0].Seconds, 0, "an open run outlives the ones that ended")
}

func TestExportWritesTheOlderTrackersFile(t *testing.T) {
	at := func(n int) Time { return Time(second(n)) }
	name, data, err := Export(Session{ID: "s1", Issue: 42, StartedAt: at(0)}, []Run{
		{Agent: "a", Status: Completed, StartedAt: at(0), EndedAt: at(90), Seconds: 90.9, Task: "look", Message: "café 🎉", Tools: []string{"Read"}},
		{Agent: "b", Status: Failed, EndedAt: at(91), Message: "broke"},
		{Agent: "c", Status: Running, StartedAt: at(92), Seconds: 3, Task: "review"},
		{Agent: "d", Status: Interrupted, StartedAt: at(93), EndedAt: at(95), Seconds: 2, Task: "test"},
	}, time.FixedZone("", 3600))
	require.NoError(t, err)
	assert.Equal(t, "20260302-005900-pipeline.json", name)
	assert.Contains(t, string(data), `"caf\u00e9 \ud83c\udf89"`)
	assert.JSONEq(t, `{
		"session_id": "20260302-005900", "claude_session_id": "s1", "started": "2026-03-02T00:59:00.000000", "github_issue": 42,
		"agents": [
			{"agent": "a", "status": "completed", "message": "café 🎉", "started_at": "2026-03-02T00:59:00.000000",
			 "completed_at": "2026-03-02T01:00:30.000000", "duration_seconds": 90, "tools_used": ["Read"]},
			{"agent": "b", "status": "failed", "message": "broke", "error": "broke", "failed_at": "2026-03-02T01:00:31.000000"},
			{"agent": "c", "status": "started", "message": "review", "started_at": "2026-03-02T01:00:32.000000"},
			{"agent": "d", "status": "failed", "message": "test", "error": "interrupted: its session ended first",
			 "started_at": "2026-03-02T01:00:33.000000", "failed_at": "2026-03-02T01:00:35.000000", "duration_seconds": 2}
		]}`, string(data))
}
