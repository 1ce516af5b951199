package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
	"daybook/projections/agents"
)

type agentsStatusCmd struct {
	All     bool     `xor:"scope" help:"Show every session."`
	Require []string `xor:"scope" placeholder:"AGENT" help:"Fail unless these agents have completed."`
}

func (c *agentsStatusCmd) Run(a *app, parent *agentsCmd) error {
	required := names(c.Require)
	if c.Require != nil && len(required) == 0 {
		return errors.New("--require names no agent")
	}
	summary, err := parent.summary(a, c.All)
	if err != nil {
		return err
	}
	return cmp.Or(emit(a, summary, func() { printAgents(summary) }), checkRequired(summary, required))
}

func checkRequired(summary agents.Summary, required []string) error {
	var session agents.Session
	if len(summary.Sessions) > 0 {
		session = summary.Sessions[0]
	}
	var unmet []string
	for _, agent := range required {
		if status := session.StatusOf(agent); status != agents.Completed {
			unmet = append(unmet, fmt.Sprintf("%s (%s)", agent, status))
		}
	}
	if len(unmet) > 0 {
		return errors.New("not completed: " + strings.Join(unmet, ", "))
	}
	return nil
}

func printAgents(summary agents.Summary) {
	if len(summary.Sessions) == 0 {
		hint(`No agent has run in this session. "daybook agents status --all" shows every session.`)
	}
	for i, s := range summary.Sessions {
		if i > 0 {
			say("")
		}
		title := fmt.Sprintf("Session %s, started %s", s.ID, s.StartedAt.In(time.Local).Format("2006-01-02 15:04"))
		if s.Issue != 0 {
			title += fmt.Sprintf(", issue #%d", s.Issue)
		}
		say(title + "\n")
		printRuns(s, slices.DeleteFunc(slices.Clone(summary.Runs), func(r agents.Run) bool { return r.Session != s.ID }))
		say("")
		printTotals(s)
	}
}

func printRuns(s agents.Session, runs []agents.Run) {
	const textLength = 100
	t := terminal.NewTable(os.Stdout, "AGENT", "STATUS", "STARTED", "TOOK", "WHAT")
	for _, run := range runs {
		status, started, took := string(run.Status), "-", "-"
		if run.Attempt > 1 {
			status += fmt.Sprintf(" (try %d)", run.Attempt)
		}
		if run.StartedAt != 0 {
			started, took = run.StartedAt.In(time.Local).Format(time.TimeOnly), span(run.Seconds)
		}
		what := strings.Join(names([]string{plain.Clip(run.Task, textLength), plain.Clip(run.Message, textLength)}), " → ")
		if len(run.Tools) > 0 {
			what += " [" + strings.Join(run.Tools, ", ") + "]"
		}
		t.Row(run.Agent, status, started, took, what)
	}
	for _, step := range s.Agents {
		if step.Status == agents.Pending {
			t.Row(step.Agent, string(step.Status))
		}
	}
	_ = t.Flush()
}

func printTotals(s agents.Session) {
	t := terminal.NewTable(os.Stdout)
	t.Row("runs", fmt.Sprintf("%d, with %s; %s of work", s.Runs, plain.Count(s.Retries, "retry", "retries"), span(s.WorkSeconds)))
	if p := s.Progress; p != nil {
		text := fmt.Sprintf("%d of %d completed (%d%%)", p.Done, p.Total, p.Percent)
		if p.Done < p.Total && p.RemainingSeconds != nil {
			text += "; about " + span(*p.RemainingSeconds) + " to go"
		}
		t.Row("pipeline", text)
	}
	for _, o := range s.Overlaps {
		t.Row("overlap", fmt.Sprintf("%s took %s together, saving %s", tally(o.Agents), span(o.Seconds), span(o.SavedSeconds)))
	}
	_ = t.Flush()
}

// tally lists names in order, each once: "Explore ×3, Plan".
func tally(all []string) string {
	counts, order := map[string]int{}, []string{}
	for _, name := range all {
		counts[name]++
		if counts[name] == 1 {
			order = append(order, name)
		}
	}
	for i, name := range order {
		if counts[name] > 1 {
			order[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	return strings.Join(order, ", ")
}

// span spells a number of seconds as "2.4s" or "1h3m20s".
func span(seconds float64) string {
	d := time.Duration(seconds * float64(time.Second))
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return d.Round(time.Second).String()
}
