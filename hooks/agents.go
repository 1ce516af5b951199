package hooks

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
	"daybook/internal/ledger"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
	"daybook/projections/state"
)

// A tracker journals the runs of Claude Code's subagents. It records what happened, so no roster applies.
type tracker struct {
	ledger *ledger.Ledger

	mu       sync.Mutex
	launches []launch // oldest first
}

// A launch is a call of the Agent tool whose subagent has not started yet. SubagentStart names neither
// its task nor its call, and the file that does is written later, so this gives a run its task until it ends.
type launch struct {
	session, agent, task string
	at                   time.Time
}

// killed finds the subagent in the notice that one was stopped, which no other hook reports.
var killed = regexp.MustCompile(`^<task-notification>\s*<task-id>(\w+)</task-id>(?:\s*<[\w-]+>[^<]*</[\w-]+>)*?\s*<status>(?:killed|stopped)</status>`)

// track journals what an event says of subagents, after the events that should have come before it.
// What the journal does not take is spooled, so that the hook still gets its answer.
func (h *Handler) track(ctx context.Context, r *hookapi.Request) {
	if !r.Input.Tracked() {
		_ = h.tracker.observe(ctx, r) // at worst, a stopped run is interrupted with its session
		return
	}
	if h.TrackMissed(ctx) == nil && h.tracker.observe(ctx, r) == nil {
		return
	}
	// Recall goes on even if the run cannot be kept anywhere, as on a full disk.
	if err := spool.PutMissed(h.project.JournalDir, r); err != nil {
		h.activity.Record(activity.Entry{Type: "agent.error", Hook: r.Input.Event, Session: r.Input.Session, Error: err.Error()})
	}
}

// TrackMissed journals the spooled events of subagents. One that is taken in twice counts once.
func (h *Handler) TrackMissed(ctx context.Context) error {
	for _, missed := range spool.ListMissed(h.project.JournalDir) {
		if err := h.tracker.observe(ctx, &missed.Request); err != nil {
			return err
		}
		missed.Remove()
	}
	return nil
}

// observe journals what an event, which may come from the spool, says of the session's subagents.
func (t *tracker) observe(ctx context.Context, r *hookapi.Request) error {
	in := &r.Input
	cmd := t.ledger.As(events.Actor{Kind: events.ActorHook, Name: in.Event, Session: in.Session})
	run := events.AgentRun{ID: in.AgentID, Agent: excerpt(in.AgentType), At: cmp.Or(events.Instant(r.At), cmd.Now)}
	kind := events.AgentStarted
	switch in.Event {
	case hookapi.PreToolUse:
		if in.Tool == "Agent" || in.Tool == "Task" {
			t.expect(launch{in.Session, cmp.Or(in.ToolInput.AgentType, "general-purpose"), in.ToolInput.Description, cmd.Now.Time()})
		}
		return nil
	case hookapi.SessionStart, hookapi.SessionEnd:
		if in.Source == "compact" { // any other start means that the session's last process is gone
			return nil
		}
		return t.write(ctx, func(s *state.State) []events.Event { return s.Agents().Interrupt(cmd, run.At, "") })
	case hookapi.UserPromptSubmit:
		if notice := killed.FindStringSubmatch(in.Prompt); notice != nil {
			return t.write(ctx, func(s *state.State) []events.Event { return s.Agents().Interrupt(cmd, run.At, notice[1]) })
		}
		return nil
	case hookapi.SubagentStart:
		run.Task = excerpt(t.taskOf(in, cmd.Now.Time()))
	case hookapi.SubagentStop, hookapi.StopFailure:
		kind = ending(in, &run)
	default:
		return nil
	}
	if run.ID == "" || run.Agent == "" { // the main agent, or compaction
		return nil
	}
	return t.write(ctx, func(s *state.State) []events.Event { return s.Agents().Observe(cmd, kind, run) })
}

func (t *tracker) write(ctx context.Context, decide func(*state.State) []events.Event) error {
	_, err := t.ledger.Write(ctx, func(s *state.State) ([]events.Event, error) { return decide(s), nil })
	return err
}

// ending fills in how a run went. Only an error of the API is a failure: wording is no evidence of one.
func ending(in *hookapi.Input, run *events.AgentRun) events.Type {
	work := readSubagent(in)
	run.Task, run.Message = excerpt(work.task), excerpt(cmp.Or(in.LastMessage, work.answer))
	for _, tool := range work.tools[:min(len(work.tools), events.MaxAgentTools)] {
		run.Tools = append(run.Tools, excerpt(tool))
	}
	if in.Event == hookapi.StopFailure || work.failed && in.LastMessage == "" {
		return events.AgentFailed
	}
	return events.AgentCompleted
}

// excerpt redacts before it cuts, since half a secret would no longer be recognised.
func excerpt(text string) string {
	const length = 255
	return plain.Clip(plain.Line(secrets.Text(transcript.Public(text))), length)
}

func (t *tracker) expect(l launch) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.launches = append(t.fresh(l.at), l)
}

func (t *tracker) taskOf(in *hookapi.Input, now time.Time) (task string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.launches = t.fresh(now)
	if i := slices.IndexFunc(t.launches, func(l launch) bool { return l.session == in.Session && l.agent == in.AgentType }); i >= 0 {
		task = t.launches[i].task
		t.launches = slices.Delete(t.launches, i, i+1)
	}
	return task
}

// fresh drops the launches that must have been denied.
func (t *tracker) fresh(now time.Time) []launch {
	return slices.DeleteFunc(t.launches, func(l launch) bool { return now.Sub(l.at) > time.Minute })
}
