package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/config"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

func (e *exam) settings() string {
	if e.config.Unreadable {
		e.note(failure, "Correct the file named below.", "No limit is enforced while a file of settings cannot be read.")
	}
	for _, text := range e.config.Warnings {
		e.note(warning, `Correct the file, or use "daybook config set".`, "%s", text)
	}
	for _, remark := range e.config.Remarks {
		e.note(warning, "Remove the key.", "%s", remark)
	}
	return "every setting is valid"
}

func (e *exam) drafter(ctx context.Context, status api.CaptureStatus) string {
	capture := e.config.Capture
	drafts := capture.Effective() == config.ModeBackground || capture.Effective() == config.ModeReview
	if e.config.Retrieval.Judge.Enabled || drafts && capture.Drafter == config.DrafterAPI {
		if _, err := (model.API{KeyFile: e.config.Model.KeyFile}).Key(); err != nil {
			e.note(failure, "Put a restricted API key in "+plain.ShellWord(e.config.Model.KeyFile)+", readable only by you.", "%v", err)
		}
	}
	if !drafts {
		return fmt.Sprintf("none is needed while capture is %s", capture.Effective())
	}
	drafter, asks := capture.Drafter, capture.Drafter == config.DrafterAPI
	if !asks && drafter != config.DrafterExtract {
		drafter, asks = e.clients(ctx)
	}
	if status.Waiting != "" {
		e.note(warning, "Take one of those choices.", "%s", status.Waiting)
	}
	if asks && status.Mode != "" && (status.Calls >= status.DailyCalls || status.USD >= status.DailyUSD) {
		e.note(warning, "Wait until tomorrow, or raise capture.daily_calls and capture.daily_usd with --user.",
			"Today's budget is spent (%d calls, $%.2f), so captures wait.", status.Calls, status.USD)
	}
	return drafter
}

func (e *exam) service(status api.Status, err error) string {
	log := filepath.Join(e.project.JournalDir, client.LogFile)
	if err != nil {
		e.note(failure, "The message names the cause; "+plain.ShellWord(log)+" has more.", "%v", err)
	}
	for _, text := range status.Warnings {
		if !slices.Contains(e.config.Warnings, text) && !slices.Contains(e.config.Remarks, text) {
			e.note(warning, `Deal with what it names; "daybook wait" then catches up.`, "%s", text)
		}
	}
	return fmt.Sprintf("process %d, %s", status.Service.PID, plain.Count(int(status.Journal.Seq), "event", "events"))
}

func (e *exam) backlog(status api.Status) string {
	const long = 100
	for _, c := range status.Consumers {
		if c.Error != "" {
			e.note(warning, "daybook audit --actor consumer:"+c.Name, "The %s consumer last failed with: %s", c.Name, c.Error)
		}
		if c.Lag > long {
			e.note(warning, "daybook wait", "%d events wait for the %s consumer.", c.Lag, c.Name)
		}
	}
	if c := status.Capture; c.Failed > 0 {
		e.note(warning, `Remove the cause; "daybook capture" then tries again.`, "%s failed: %s", plain.Count(c.Failed, "capture", "captures"), c.Error)
	}
	if held := status.Capture.Held; held > 0 {
		e.note(warning, "daybook review", "%s for your review.", plain.Count(held, "draft waits", "drafts wait"))
	}
	return plain.Count(status.Capture.Pending, "capture", "captures") + " pending"
}

func (e *exam) drift(status api.Status) string {
	if len(status.Drift) > 0 {
		e.note(warning, `"daybook replay --check" lists them, and "daybook replay" rewrites the views.`,
			"The files differ from the journal in %s, such as %s", plain.Count(len(status.Drift), "place", "places"), status.Drift[0])
	}
	return "the files match the journal"
}

func (e *exam) sync(status api.TeamStatus) string {
	if status.Error != "" {
		e.note(warning, `Deal with what it names; "daybook sync" then catches up.`, "%s", status.Error)
	}
	if status.Refused > 0 {
		e.note(warning, "daybook sync status", "%s from the team could not be taken in.", plain.Count(status.Refused, "event", "events"))
	}
	if status.Conflicts > 0 {
		e.note(warning, "daybook review", "%s lost to a concurrent one.", plain.Count(status.Conflicts, "change", "changes"))
	}
	return "team " + status.Team + ", " + plain.Count(status.Unpushed, "event", "events") + " to push"
}
