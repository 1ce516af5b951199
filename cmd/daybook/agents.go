package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/agents"
)

type agentsCmd struct {
	Session string `placeholder:"ID" help:"Act on this session. The default is the agent's own, or else the latest that had a run."`

	Status   agentsStatusCmd   `cmd:"" default:"withargs" help:"Show the runs, their overlaps and the progress of the pipeline."`
	Start    agentsStartCmd    `cmd:"" help:"Record that an agent has started."`
	Complete agentsCompleteCmd `cmd:"" help:"Record that an agent has finished."`
	Fail     agentsFailCmd     `cmd:"" help:"Record that an agent has failed."`
	Issue    agentsIssueCmd    `cmd:"" aliases:"set-github-issue" help:"Link the session to an issue."`
	Export   agentsExportCmd   `cmd:"" help:"Write the session as a file of autonomous-dev's agent tracker."`
}

func (agentsCmd) Help() string {
	return "An agent's subagents are recorded by the hooks. Other agents can be recorded by hand.\n\n" + examples(
		`agents status`,
		`agents start researcher "Find out how tokens expire"`,
		`agents complete researcher "They last an hour" --tools Read,Grep`,
		`agents status --require researcher,planner`,
	)
}

// caller returns who is asking, in the chosen session.
func (c *agentsCmd) caller(a *app) api.Caller {
	caller := a.caller("")
	caller.Actor.Session = cmp.Or(c.Session, caller.Actor.Session)
	return caller
}

// summary returns the chosen session, or all of them.
func (c *agentsCmd) summary(a *app, all bool) (agents.Summary, error) {
	if all {
		return call(a, api.Agents, api.AgentsRequest{})
	}
	return call(a, api.Agents, api.AgentsRequest{Session: c.caller(a).Actor.Session, Limit: 1})
}

func (c *agentsCmd) track(a *app, what string, r api.TrackRequest) error {
	r.Caller = c.caller(a)
	tracked, err := call(a, api.Track, r)
	if err != nil {
		return err
	}
	return emit(a, tracked, func() { say(fmt.Sprintf("%s %s in session %s", tracked.Status, what, tracked.Session)) })
}

// agentReport is the arguments of a run that is recorded by hand.
type agentReport struct {
	Agent   string   `arg:"" help:"The agent's name: letters, digits, - and _."`
	Message []string `arg:"" help:"What it is doing, or how it ended."`
	Tools   []string `placeholder:"TOOL" help:"The tools that it uses."`
}

func (r *agentReport) record(a *app, parent *agentsCmd, t events.Type) error {
	run, text := events.AgentRun{Agent: r.Agent, Tools: names(r.Tools)}, strings.TrimSpace(strings.Join(r.Message, " "))
	if t == events.AgentStarted {
		run.Task = text
	} else {
		run.Message = text
	}
	if err := run.Check(); err != nil { // before a service is started, or a request too large for one is sent
		return err
	}
	return parent.track(a, r.Agent, api.TrackRequest{Type: t, Run: run})
}

// names tidies a list that was typed with spaces after its commas, or with a comma at its end.
func names(typed []string) (tidy []string) {
	for _, name := range typed {
		if name = strings.TrimSpace(name); name != "" {
			tidy = append(tidy, name)
		}
	}
	return tidy
}

type (
	agentsStartCmd    struct{ agentReport }
	agentsCompleteCmd struct{ agentReport }
	agentsFailCmd     struct{ agentReport }
)

func (c *agentsStartCmd) Run(a *app, parent *agentsCmd) error {
	return c.record(a, parent, events.AgentStarted)
}

func (c *agentsCompleteCmd) Run(a *app, parent *agentsCmd) error {
	return c.record(a, parent, events.AgentCompleted)
}

func (c *agentsFailCmd) Run(a *app, parent *agentsCmd) error {
	return c.record(a, parent, events.AgentFailed)
}

type agentsIssueCmd struct {
	Number string `arg:"" help:"The issue's number, from 1 to 999999."`
}

func (c *agentsIssueCmd) Run(a *app, parent *agentsCmd) error {
	number, err := strconv.Atoi(strings.TrimPrefix(c.Number, "#"))
	if err != nil {
		return fmt.Errorf("the issue should be a whole number such as 42, not %q", c.Number)
	}
	return parent.track(a, fmt.Sprintf("issue #%d", number), api.TrackRequest{Type: events.AgentLinked, Issue: number})
}
