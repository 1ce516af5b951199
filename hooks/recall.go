package hooks

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"daybook/internal/api"
	"daybook/internal/api/hookapi"
	"daybook/internal/recall"
	"daybook/internal/transcript"
)

// slashCommand matches "/review" and "/plugin:name", but not "/etc/hosts" or "/notes.txt".
var slashCommand = regexp.MustCompile(`^/[\pL\pN_-]+(:[\pL\pN_.-]+)*(\s|$)`)

// rootFolders are the paths of one word, which would else be taken for commands.
var rootFolders = []string{"/etc", "/home", "/mnt", "/opt", "/proc", "/srv", "/tmp", "/Users", "/usr", "/var"}

// exitLine opens the error of every failed command, and so says nothing about this one.
var exitLine = regexp.MustCompile(`^Exit code \d+`)

// Recalled returns what the latest prompts received, and what was given between them, oldest first.
func (h *Handler) Recalled(ctx context.Context, q api.RecalledRequest) ([]api.Recall, error) {
	return h.recaller.Recalled(ctx, q)
}

// recall returns the memories that suit an event.
func (h *Handler) recall(ctx context.Context, r *hookapi.Request) recall.Answer {
	in := &r.Input
	q := recall.Request{
		Hook: in.Event, Context: recall.Context{Session: in.Session, Agent: in.AgentID},
		Cwd: in.Cwd, Launch: r.Launch, Extended: r.Patient,
		Messages: func(ctx context.Context, n int) ([]transcript.Entry, error) {
			return transcript.Last(ctx, in.Transcript, n)
		},
	}
	if r.Until != 0 {
		q.Deadline = time.UnixMilli(r.Until)
	}
	if in.Event == hookapi.PreCompact || in.Event == hookapi.SessionStart && (in.Source == "compact" || in.Source == "clear") {
		h.recaller.Forget(q.Context)
	}
	switch file := cmp.Or(in.ToolInput.File, in.ToolInput.Notebook); {
	case in.Event == hookapi.UserPromptSubmit:
		q.Moment, q.Text, q.Kind = recall.AtPrompt, in.Prompt, promptKind(in.Prompt)
	case in.Event == hookapi.SessionStart:
		q.Moment, q.Resumed = recall.AtStart, in.Source == "resume"
	case in.Event == hookapi.SubagentStart:
		q.Moment = recall.AtSubagent
	case in.Event == hookapi.PostToolUseFailure && !in.Interrupted:
		q.Moment, q.Text = recall.AtFailure, exitLine.ReplaceAllString(in.Error, "")
	case in.Event == hookapi.PostToolUse && file != "":
		q.Moment, q.File = recall.AtFile, file
	default:
		return recall.Answer{}
	}
	return h.recaller.Recall(ctx, &q)
}

func promptKind(prompt string) recall.PromptKind {
	prompt = strings.TrimSpace(prompt)
	if strings.HasPrefix(prompt, "<task-notification>") {
		return recall.Notification
	}
	if command := slashCommand.FindString(prompt); command != "" && !slices.Contains(rootFolders, strings.TrimSpace(command)) {
		return recall.SlashCommand
	}
	return recall.Typed
}
