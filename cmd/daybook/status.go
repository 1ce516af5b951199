package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
	"daybook/projections/views"
)

type statusCmd struct{}

func (statusCmd) Help() string { return examples(`status`, `status --json`) }

// askStatus adds to the service's status what only this process can see.
func askStatus(a *app) (api.Status, error) {
	status, err := call(a, api.Report, api.None{})
	if err != nil {
		return status, err
	}
	p, _ := a.project()
	status.AddLocal(p)
	status.Git, err = call(a, api.Branch, api.BranchRequest{Worktree: p.Worktree})
	status.Warnings = append(status.Warnings, status.Git.Warnings...)
	return status, err
}

func (statusCmd) Run(a *app) error {
	status, err := askStatus(a)
	if err != nil {
		return err
	}
	err = emit(a, status, func() { printStatus(status) })
	for _, warning := range status.Warnings {
		a.warn(warning)
	}
	return err
}

func describeMeaning(m api.MeaningStatus) string {
	switch {
	case m.Error != "":
		return "by words alone, since " + m.Error + `; "daybook model pull" adds meaning`
	case m.Pending > 0:
		return "by words and meaning; " + plain.Count(m.Pending, "memory waits", "memories wait") + " for a vector"
	}
	return "by words and meaning"
}

func printStatus(s api.Status) {
	t := terminal.NewTable(os.Stdout)
	t.Row("project", s.Project)
	if !s.Enabled && !onPersonal {
		t.Row("hooks", `off; "daybook enable" turns them on`)
	}
	t.Row("memories", fmt.Sprintf("%d active, %d retired, %d archived", s.Counts.Active, s.Counts.Retired, s.Counts.Archived))
	var active []string
	for _, category := range events.Categories() {
		if n := s.Counts.Categories[category]; n > 0 {
			active = append(active, fmt.Sprintf("%s %d", category.Folder(), n))
		}
	}
	if len(active) > 0 {
		t.Row("", strings.Join(active, ", "))
	}
	t.Row("recall", describeMeaning(s.Meaning))
	if onPersonal {
		t.Row("review", plain.Count(s.Capture.Held, "proposal waits", "proposals wait"))
	} else {
		t.Row("capture", describeCapture(s.Capture))
		t.Row("cues", describeCues(s.Cues))
	}
	if s.Sync.Joined || s.Sync.Error != "" {
		t.Row("sync", describeSync(s.Sync))
	}
	t.Row("journal", plain.Count(int(s.Journal.Seq), "event", "events")+" in "+s.Journal.Dir)
	t.Row("backup", s.Journal.Backup)
	t.Row("service", fmt.Sprintf("process %d, version %s", s.Service.PID, s.Service.Version))
	for _, c := range s.Consumers {
		state := fmt.Sprintf("lag %d", c.Lag)
		if c.Error != "" {
			state += ", last error: " + c.Error
		}
		t.Row(c.Name, state)
	}

	if s.Git.DefaultBranch != "" {
		t.Row("git", describeBranch(s.Git))
		for _, line := range firstProblems(s.Git.Files, "status --json") {
			t.Row("", line)
		}
	}
	switch {
	case len(s.Drift) > 0:
		t.Row("files", "drift in "+plain.Count(len(s.Drift), "place", "places")+`; "daybook replay" rewrites the views`)
	case s.Git.Differ > 0:
		t.Row("files", "otherwise match the journal")
	default:
		t.Row("files", "match the journal")
	}
	for _, line := range slices.Concat(firstProblems(s.Drift, "replay --check"), firstProblems(slices.Concat(s.SetAside, s.LeftAlone), "status --json")) {
		t.Row("", line)
	}
	if s.Index != "" && s.Index != views.IndexFile {
		t.Row("index", fmt.Sprintf("%s, since %s is your own", s.Index, views.IndexFile))
	}
	_ = t.Flush()
}

func describeBranch(g api.BranchStatus) string {
	here := "this branch"
	if g.Branch == "" {
		here = "this checkout"
	}
	text := "commits count once they reach " + g.DefaultBranch + "; "
	if g.Differ == 0 {
		return text + "no memory differs on " + here
	}
	return text + plain.Count(g.Differ, "memory differs", "memories differ") + " on " + here
}

// firstProblems returns a line for each of the first few problems, and names the command that lists the rest.
func firstProblems(problems []views.Problem, command string) (lines []string) {
	const shown = 10
	for _, p := range problems[:min(len(problems), shown)] {
		lines = append(lines, p.String())
	}
	if len(problems) > shown {
		lines = append(lines, fmt.Sprintf(`... "daybook %s" lists all`, command))
	}
	return lines
}

func describeCues(s api.CueStatus) string {
	if s.Missing == 0 {
		return "no memory lacks them"
	}
	text := plain.Count(s.Missing, "memory lacks", "memories lack") + " them; "
	if s.Reason == "" {
		text += "they are being written"
	} else {
		text += "none are being written: " + s.Reason
	}
	if s.Error != "" {
		text += "; last error: " + s.Error
	}
	return text
}
