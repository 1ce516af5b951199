package session

import (
	"context"
	"time"

	"daybook/internal/host"
	"daybook/internal/recall"
	"daybook/internal/transcript"
)

var promptKinds = map[host.PromptKind]recall.PromptKind{host.Notification: recall.Notification, host.Command: recall.SlashCommand}

// recall returns the memories that suit an event, at which a shell may be about to run some commands, or has run them.
func (h *Handler) recall(ctx context.Context, e *host.Event, commands [][]string) recall.Answer {
	profile := h.profile(e)
	q := recall.Request{
		Hook: string(e.Kind), Context: recall.Context{Session: e.Session, Agent: e.Subagent.ID},
		Cwd: e.Cwd, Launch: e.Launch, Environment: e.Login, Extended: e.Extended,
		Limit: recall.Limit{Size: profile.ContextLimit(e.Kind), Bytes: profile.CountsBytes}, OnlyStop: e.NoContext,
		Loaded: func() recall.Loaded { return h.loadedIn(e) },
		Messages: func(ctx context.Context, n int) ([]transcript.Entry, error) {
			return transcript.Last(ctx, h.opts.Hosts.For(e.Host), e.Transcript, n)
		},
	}
	if e.Deadline != 0 {
		q.Deadline = time.UnixMilli(e.Deadline)
	}
	if e.Kind == host.Compaction || e.Start == host.Compacted || e.Start == host.Cleared {
		h.opts.Recaller.Forget(q.Context)
		if e.Kind == host.Compaction && profile.SilentCompaction && e.Subagent.ID == "" {
			h.live.oweBriefing(e.Session)
		}
	}
	switch {
	case e.Kind == host.Prompt:
		q.Moment, q.Text, q.Kind = recall.AtPrompt, e.Prompt, promptKinds[e.PromptKind]
	case e.Kind == host.SessionStart && e.NoContext:
		h.live.oweBriefing(e.Session)
		return recall.Answer{}
	case e.Kind == host.SessionStart:
		q.Moment, q.Resumed = recall.AtStart, e.Start == host.Resumed
	case e.Kind == host.SubagentStart:
		q.Moment = recall.AtSubagent
	case e.Kind == host.ToolFailure && !e.Tool.Interrupted:
		q.Moment, q.Text = recall.AtFailure, e.Tool.Error
	case e.Kind == host.AfterTool && e.Tool.File != "":
		q.Moment, q.Files = recall.AtFile, e.Tool.Files()
	case len(commands) > 0:
		q.Moment, q.Commands, q.Ran = recall.AtCommand, commands, e.Kind == host.AfterTool
	case e.Kind == host.TurnEnd && e.Subagent.ID == "" && !e.Continued: // what a hook asked for is not the topic
		h.opts.Recaller.EndTurn(e.Session, e.LastMessage)
		return recall.Answer{}
	default:
		return recall.Answer{}
	}
	if profile.SilentCompaction && q.Moment != recall.AtCommand && q.Agent == "" && !e.NoContext && h.live.takeBriefing(e.Session) {
		return h.briefAgain(ctx, q)
	}
	return h.opts.Recaller.Recall(ctx, &q)
}

// briefAgain answers a request together with the briefing that a compaction has lost. Each may take half of the limit.
func (h *Handler) briefAgain(ctx context.Context, q recall.Request) recall.Answer {
	q.Limit.Size /= 2
	answer := h.opts.Recaller.Recall(ctx, &q)
	if answer.Extension > 0 { // the hook is about to send the event again
		h.live.oweBriefing(q.Session)
		return answer
	}
	q.Moment, q.Resumed = recall.AtStart, false
	answer.ForModel = h.opts.Recaller.Recall(ctx, &q).ForModel + answer.ForModel
	return answer
}
