package capture

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/hookapi"
	"daybook/internal/config"
	"daybook/internal/transcript"
	"daybook/projections/state"
)

const inlinePrompt = "If this conversation settled something that later sessions need (a decision, constraint, " +
	"preference, fix or deferred task), record it with the daybook memory tools: search first, then save or update. " +
	"Leave out anything inside <private> tags. If there is nothing, stop without comment."

// Inline returns what to ask of the agent at a Stop in inline mode, or "". Each stretch is asked about
// once, and no session more often than a model would be called.
func (w *Watcher) Inline(ctx context.Context, r *hookapi.Request) string {
	cfg, in := w.Config.Load(), &r.Input
	if cfg.Capture.Effective() != config.ModeInline || in.Event != hookapi.Stop || in.StopHookActive || r.Unattended && !cfg.Capture.Unattended {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	s, err := w.read(ctx, in.Session, in.Transcript)
	if err != nil || !w.cooled(in.Session) {
		return ""
	}
	if s = new(*s); !s.has(in.LastMessage) { // the hook cannot wait for it, so a copy counts it
		s.Add(transcript.Entry{Kind: transcript.Assistant, Text: transcript.Said(in.LastMessage)})
	}
	if !s.worth(cfg, false, false) {
		return ""
	}
	_, err = w.Ledger.Write(ctx, func(*state.State) ([]events.Event, error) {
		cmd := w.Ledger.As(events.Actor{Kind: events.ActorHook, Name: in.Event, Session: in.Session})
		request := s.event(cmd)
		request.ID = events.ID(ulid.Make())
		cmd.Cause.ID, cmd.Reason = request.ID, "the agent was asked to save"
		done := cmd.Event(events.CaptureCompleted)
		done.Body.Capture = &events.Capture{Drafter: string(config.ModeInline)}
		return []events.Event{request, done}, nil
	})
	if err != nil {
		return ""
	}
	return inlinePrompt
}

// Ask requests what is new in a transcript, for a person. A dry run calls no model and stores nothing.
func (w *Watcher) Ask(ctx context.Context, cmd events.Command, r api.CaptureRequest, path string) (c api.CapturedStretch, worth bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	cfg, session := w.Config.Load(), strings.TrimSuffix(filepath.Base(path), ".jsonl")
	s, err := w.read(ctx, session, path)
	if err != nil {
		return c, false, err
	}
	if !r.Past && s.From == 0 && s.Empty() && s.Skipped > 0 {
		return c, false, fmt.Errorf("%s has no conversation, and lines that are not JSON in UTF-8; give a transcript as Claude Code wrote it", path)
	}
	c = api.CapturedStretch{Session: session, Transcript: path, Drafter: drafterOf(cfg, r.Login), Bytes: s.To - s.From}
	free := c.Drafter == config.DrafterExtract
	if !s.worth(cfg, free, true) && (r.Past || free || s.Empty()) {
		return c, false, nil
	}
	if c.Categories = s.Categories; !free {
		if c.Calls = 1; cfg.Capture.Verify {
			c.Calls++
		}
	}
	if r.DryRun {
		if free {
			c.Drafts, err = w.preview(ctx, cfg, session, &s.Stretch)
		}
		return c, true, err
	}
	w.Logins.Hold(session, r.Login)
	s.Login.Mark, s.Login.Gateway = r.Login.Mark()
	s.Past, cmd.Actor.Session = r.Past, session
	if r.Past {
		cmd.Origin = events.Origin{} // today's commit says nothing of then
	}
	e, err := w.request(ctx, cmd, s)
	c.Seq, s.Past = e.Seq, false
	return c, true, err
}

// preview returns what the extract drafter would propose.
func (w *Watcher) preview(ctx context.Context, cfg *config.Config, session string, s *events.Stretch) (drafts []api.Preview, err error) {
	j := &job{
		Drafter: &Drafter{Ledger: w.Ledger, Project: w.Project, Config: w.Config, Notices: w.Notices, Activity: w.Activity, Logins: w.Logins}, cfg: cfg, session: session, stretch: s,
		result: events.Capture{Drafter: config.DrafterExtract, Outcomes: map[string]int{}},
	}
	err = j.draft(ctx)
	for _, d := range j.result.Drafts {
		drafts = append(drafts, api.Preview{Category: d.Record.Category, Title: d.Record.Title})
	}
	return drafts, err
}

// Launch returns the directory in which a transcript's session began, or "".
func Launch(ctx context.Context, path string) (dir string) {
	_, _ = transcript.Read(ctx, path, 0, transcript.End, func(e transcript.Entry) bool { dir = e.Cwd; return false })
	return dir
}
