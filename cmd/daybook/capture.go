package main

import (
	"errors"
	"fmt"

	"daybook/internal/api"
	"daybook/internal/host/adapters"
	"daybook/internal/lib/plain"
)

const tokenNotice = "Capture runs in the background and spends tokens on the login of each session's own agent, within daily caps that \"daybook status\" shows.\n" +
	`Turn it off with "daybook config set --user capture.mode off".`

type captureCmd struct {
	Transcript string `arg:"" optional:"" type:"existingfile" help:"A session's transcript, of any agent; by default this project's latest."`
	History    bool   `help:"Backfill from all past transcripts of this project."`
	DryRun     bool   `help:"Only show what would be drafted from and, with the extract drafter, the drafts. It calls no model."`
	Yes        bool   `help:"Go on with --history without asking."`
}

func (captureCmd) Help() string {
	return "Captures that failed are tried again too.\n\n" + examples(`capture`, `capture --history --dry-run`)
}

func (c *captureCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	r := withLogins(p.Launch, api.CaptureRequest{Caller: a.caller(""), Past: c.History, DryRun: c.DryRun || c.History})
	switch {
	case c.Transcript != "" && c.History:
		return errors.New("give a transcript or --history, not both")
	case c.Transcript != "":
		r.Transcripts = []string{c.Transcript}
	default:
		r.Transcripts = adapters.All().List(a.ctx, p)
		if !c.History {
			r.Transcripts = r.Transcripts[:min(1, len(r.Transcripts))]
		}
	}
	result, err := call(a, api.Capture, r)
	if err == nil && c.History && !c.DryRun {
		hint(fmt.Sprintf("Backfilling %s takes up to %s.", plain.Count(len(result.Captures), "session", "sessions"), plain.Count(result.Calls, "model call", "model calls")))
		if result.Calls > 0 && !c.Yes && !confirm("Go on?") {
			return errors.New("nothing was captured; add --yes to go on")
		}
		r.DryRun = false
		result, err = call(a, api.Capture, r)
	}
	if err != nil {
		return err
	}
	if err = emit(a, result, func() { printCaptured(result) }); err == nil && !c.DryRun && result.Status.Failed > 0 {
		return errors.New("capture failed: " + result.Status.Error)
	}
	if err == nil && !c.DryRun && result.Status.Waiting != "" {
		return errors.New("not everything was captured on this terminal's login")
	}
	return err
}

// withLogins adds this terminal's login with each host to a request.
func withLogins(launch string, r api.CaptureRequest) api.CaptureRequest {
	logins := adapters.All().Logins(launch)
	r.Login, r.OtherLogins = logins[0], logins[1:]
	return r
}

func printCaptured(r api.Captured) {
	for _, c := range r.Captures {
		if r.DryRun {
			printPreview(c)
		}
	}
	for _, line := range r.Results {
		say(line)
	}
	switch {
	case r.DryRun && r.Calls > 0:
		say("that takes up to " + plain.Count(r.Calls, "model call", "model calls"))
	case r.DryRun && len(r.Captures) > 0:
		say("that takes no model call")
	case r.Status.Pending > 0, r.Status.Failed > 0 && len(r.Results) == 0: // such as over the daily cap
		say(describeCapture(r.Status))
	case len(r.Results) == 0:
		say("nothing new to capture")
	}
}

func printPreview(c api.CapturedStretch) {
	line := fmt.Sprintf("would draft session %s with %s: %d new bytes", c.Session, c.Drafter, c.Bytes)
	if len(c.Categories) > 0 {
		line += fmt.Sprintf(", triage found %v", c.Categories)
	}
	say(line)
	for _, d := range c.Drafts {
		say(fmt.Sprintf("  %s: %s", d.Category, d.Title))
	}
}

func describeCapture(s api.CaptureStatus) string {
	text := fmt.Sprintf("%s; %d pending, %d failed, %d held; today %d of %d calls and $%.2f of $%.2f",
		s.Mode, s.Pending, s.Failed, s.Held, s.Calls, s.DailyCalls, s.USD, s.DailyUSD)
	if s.Error != "" {
		text += "; last error: " + s.Error
	}
	if s.Waiting != "" {
		text += ". " + s.Waiting
	}
	return text
}
