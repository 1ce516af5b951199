package session

import (
	"context"
	"time"

	"daybook/internal/host"
	"daybook/internal/recall"
	"daybook/internal/transcript"
)

var promptKinds = map[host.PromptKind]recall.PromptKind{host.Notification: recall.Notification, host.Command: recall.SlashCommand}

// recall returns the memories that suit an event, at which a shell may be about to run some commands.
func (h *Handler) recall(ctx context.Context, e *host.Event, commands [][]string) recall.Answer {
	q := recall.Request{
		Hook: string(e.Kind), Context: recall.Context{Session: e.Session, Agent: e.Subagent.ID},
		Cwd: e.Cwd, Launch: e.Launch, Environment: e.Login, Extended: e.Extended, MaxChars: h.opts.Host.Profile().MaxContext,
		Loaded: func() recall.Loaded { return h.loadedIn(e) },
		Messages: func(ctx context.Context, n int) ([]transcript.Entry, error) {
			return transcript.Last(ctx, h.opts.Host, e.Transcript, n)
		},
	}
	if e.Deadline != 0 {
		q.Deadline = time.UnixMilli(e.Deadline)
	}
	if e.Kind == host.Compaction || e.Start == host.Compacted || e.Start == host.Cleared {
		h.opts.Recaller.Forget(q.Context)
	}
	switch {
	case e.Kind == host.Prompt:
		q.Moment, q.Text, q.Kind = recall.AtPrompt, e.Prompt, promptKinds[e.PromptKind]
	case e.Kind == host.SessionStart:
		q.Moment, q.Resumed = recall.AtStart, e.Start == host.Resumed
	case e.Kind == host.SubagentStart:
		q.Moment = recall.AtSubagent
	case e.Kind == host.ToolFailure && !e.Tool.Interrupted:
		q.Moment, q.Text = recall.AtFailure, e.Tool.Error
	case e.Kind == host.AfterTool && e.Tool.File != "":
		q.Moment, q.File = recall.AtFile, e.Tool.File
	case len(commands) > 0:
		q.Moment, q.Commands = recall.AtCommand, commands
	case e.Kind == host.TurnEnd && e.Subagent.ID == "" && !e.Continued: // what a hook asked for is not the topic
		h.opts.Recaller.EndTurn(e.Session, e.LastMessage)
		return recall.Answer{}
	default:
		return recall.Answer{}
	}
	return h.opts.Recaller.Recall(ctx, &q)
}
