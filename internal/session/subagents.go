package session

import (
	"cmp"
	"context"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
	"daybook/projections/state"
)

// track journals what an event says of subagents, after the events that should have come before it.
// What the journal does not take is spooled, so that the hook still gets its answer.
func (h *Handler) track(ctx context.Context, e *host.Event) {
	if !e.StartsOrEndsRun() {
		_ = h.journalRuns(ctx, e) // at worst, a stopped run is interrupted with its session
		return
	}
	if h.TrackMissed(ctx) == nil && h.journalRuns(ctx, e) == nil {
		return
	}
	// Recall goes on even if the run cannot be kept anywhere, as on a full disk.
	if err := spool.PutMissed(h.opts.Project.JournalDir, e); err != nil {
		h.record(e, activity.Entry{Type: "agent.error", Error: err.Error()})
	}
}

// TrackMissed takes in the spooled starts and ends of sessions and subagents. One that is taken in
// twice counts once.
func (h *Handler) TrackMissed(ctx context.Context) error {
	for _, missed := range spool.ListMissed(h.opts.Project.JournalDir, h.opts.Hosts[0]) {
		h.live.observeMissed(&missed.Event)
		if err := h.journalRuns(ctx, &missed.Event); err != nil {
			return err
		}
		missed.Remove()
	}
	return nil
}

// journalRuns journals what an event says of the session's subagents. It records what happened, so no
// roster applies.
func (h *Handler) journalRuns(ctx context.Context, e *host.Event) error {
	cmd := h.opts.Ledger.As(events.Actor{Kind: events.ActorHook, Name: string(e.Kind), Session: e.Session, Client: e.Host})
	run := events.AgentRun{ID: e.Subagent.ID, Agent: excerpt(e.Subagent.Type), At: cmp.Or(events.Instant(e.At), cmd.Now)}
	kind := events.AgentStarted
	switch e.Kind {
	case host.BeforeTool:
		if e.Tool.Kind == host.LaunchSubagent {
			h.launches.add(launch{e.Session, e.Tool.SubagentType, e.Tool.Task, cmd.Now.Time()})
		}
		return nil
	case host.SessionStart, host.SessionEnd:
		if e.Start == host.Compacted { // any other start means that the session's last process is gone
			return nil
		}
		return h.write(ctx, func(s *state.State) []events.Event { return s.Agents().Interrupt(cmd, run.At, "") })
	case host.Prompt:
		if e.Stopped == "" {
			return nil
		}
		return h.write(ctx, func(s *state.State) []events.Event { return s.Agents().Interrupt(cmd, run.At, e.Stopped) })
	case host.SubagentStart:
		run.Task = excerpt(h.launches.takeTask(e.Session, e.Subagent.Type, cmd.Now.Time()))
	case host.SubagentEnd, host.TurnFailure:
		kind = h.describeEnd(e, &run)
	default:
		return nil
	}
	if run.ID == "" || run.Agent == "" { // the main agent, or compaction
		return nil
	}
	return h.write(ctx, func(s *state.State) []events.Event { return s.Agents().Observe(cmd, kind, run) })
}

func (h *Handler) write(ctx context.Context, decide func(*state.State) []events.Event) error {
	_, err := h.opts.Ledger.Write(ctx, func(s *state.State) ([]events.Event, error) { return decide(s), nil })
	return err
}

// describeEnd fills in how a run went. Only an error of the API is a failure: wording is no evidence of one.
func (h *Handler) describeEnd(e *host.Event, run *events.AgentRun) events.Type {
	work := h.opts.Hosts.For(e.Host).ReadSubagent(e)
	run.Task, run.Message = excerpt(work.Task), excerpt(cmp.Or(e.LastMessage, work.Answer))
	for _, tool := range work.Tools[:min(len(work.Tools), events.MaxAgentTools)] {
		run.Tools = append(run.Tools, excerpt(tool))
	}
	if e.Kind == host.TurnFailure || work.Failed && e.LastMessage == "" {
		return events.AgentFailed
	}
	return events.AgentCompleted
}

// excerpt redacts before it cuts, since half a secret would no longer be recognised.
func excerpt(text string) string {
	const length = 255
	return plain.Clip(plain.Line(secrets.Text(transcript.Public(text))), length)
}
