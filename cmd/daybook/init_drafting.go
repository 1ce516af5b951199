package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/capture/commits"
	"daybook/internal/config"
	"daybook/internal/host/adapters"
	"daybook/internal/lib/plain"
)

// planDrafting chooses the commits and sessions that today's cap has calls for, so that none waits in front of
// tomorrow's captures.
func (r *initRun) planDrafting() error {
	request := withLogins(r.here.Launch, api.CaptureRequest{Caller: r.caller(""), Past: true, DryRun: true})
	request.Transcripts, request.Commits = adapters.All().List(r.ctx, r.here), r.findCommits()
	plan, err := call(r.app, api.Capture, request)
	if err != nil { // the files can still be taken in
		r.LeftOut = append(r.LeftOut, api.LeftOut{What: "past sessions and commits", Why: err.Error()})
		return r.ctx.Err()
	}
	var needModel, later []api.CapturedStretch
	left := plan.Status.DailyCalls - plan.Status.Calls
	if plan.Status.USD >= plan.Status.DailyUSD {
		left = 0
	}
	for _, c := range plan.Captures {
		switch {
		case c.Drafter == config.DrafterExtract && len(c.Commits) > 0:
			needModel = append(needModel, c)
		case c.Calls > max(left, 0):
			later = append(later, c)
		default:
			r.captures, left = append(r.captures, c), left-c.Calls
		}
	}
	switch {
	case plan.Status.Mode == string(config.ModeOff):
		r.leaveOut(plan.Captures, "capture.mode is off")
	case r.agent.Name != "":
		r.leaveOut(plan.Captures, api.OnlyPerson("have the drafter read them").Error())
	case plan.Refusal != "":
		r.leaveOut(plan.Captures, plan.Refusal)
	default:
		r.leaveOut(needModel, "reading them takes a model, and the drafter is extract")
		r.leaveOut(later, `today's caps leave no calls for them; run "daybook init" again tomorrow`)
		if len(r.captures) > 0 {
			r.Drafting = draftingOf(r.captures)
			r.Drafting.Status = plan.Status
		}
	}
	return nil
}

func (r *initRun) findCommits() []string {
	if _, err := os.Lstat(filepath.Join(r.here.Worktree, ".git")); err != nil {
		return nil
	}
	ids, err := commits.Find(r.ctx, r.here.Worktree)
	if err != nil {
		r.LeftOut = append(r.LeftOut, api.LeftOut{What: "commits", Why: err.Error()})
	}
	return ids
}

func (r *initRun) leaveOut(captures []api.CapturedStretch, why string) {
	if len(captures) > 0 {
		r.LeftOut = append(r.LeftOut, api.LeftOut{What: describeReading(draftingOf(captures)), Why: why})
	}
}

func draftingOf(captures []api.CapturedStretch) *api.InitDrafting {
	d := &api.InitDrafting{Results: []string{}}
	for _, c := range captures {
		d.Drafter, d.Commits, d.Calls = c.Drafter, d.Commits+len(c.Commits), d.Calls+c.Calls
		d.USD += c.USD
		if len(c.Commits) == 0 {
			d.Sessions++
		}
	}
	return d
}

// describeReading says what a drafter reads, as in "3 past sessions and 40 commits".
func describeReading(d *api.InitDrafting) string {
	var parts []string
	if d.Sessions > 0 {
		parts = append(parts, plain.Count(d.Sessions, "past session", "past sessions"))
	}
	if d.Commits > 0 {
		parts = append(parts, plain.Count(d.Commits, "commit", "commits"))
	}
	return strings.Join(parts, " and ")
}

func (r *initRun) draftingQuestion() string {
	if r.Drafting.Calls == 0 {
		return "Read " + describeReading(r.Drafting) + "?"
	}
	return fmt.Sprintf("Send %s to the model, in up to %s?", describeReading(r.Drafting), plain.Count(r.Drafting.Calls, "call", "calls"))
}

func (r *initRun) draft(run events.Ref) error {
	request := withLogins(r.here.Launch, api.CaptureRequest{Caller: r.caller(""), Past: true, Cause: run})
	for _, c := range r.captures {
		if len(c.Commits) == 0 {
			request.Transcripts = append(request.Transcripts, c.Transcript)
		}
		request.Commits = append(request.Commits, c.Commits...)
	}
	hint(fmt.Sprintf(`Drafting. After Ctrl-C it goes on in the background, and "daybook undo %d" stops it.`, run.Seq))
	result, err := call(r.app, api.Capture, request)
	if err != nil {
		return err
	}
	r.Drafting.Results, r.Drafting.Status = result.Results, result.Status
	if result.Status.Failed > 0 {
		return errors.New("capture failed: " + result.Status.Error)
	}
	return nil
}
