package main

import (
	"errors"
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/host"
	"daybook/internal/host/adapters"
	"daybook/internal/host/contract"
	"daybook/internal/host/dialects"
	"daybook/internal/host/setup"
)

// hostNames lists what the hosts are called on a command line.
func hostNames() string {
	var names []string
	for _, d := range dialects.All() {
		names = append(names, d.Profile().Program)
	}
	return strings.Join(names, ", ")
}

// namedHosts returns the adapters of the hosts that a command line names.
func namedHosts(names []string) (named contract.Set, err error) {
	for _, name := range names {
		d, err := dialects.Named(name)
		if err != nil {
			return nil, fmt.Errorf(`%w. Any other agent can run "daybook mcp"`, err)
		}
		named = append(named, adapters.All().For(d.Profile().ID))
	}
	return named, nil
}

// hostBehind returns the name of the host in whose session an actor caused an event. It returns "" if there is none, or
// if the actor's own name says so.
func hostBehind(a events.Actor, t events.Type) string {
	// The first host's ID is empty, so only the session shows that one was at work.
	servesSession := a.Session != "" && (a.Kind == events.ActorHook || a.Kind == events.ActorConsumer)
	if servesSession || a.Client != "" && a.Client != a.Name || t == events.CaptureRequested {
		return dialects.Profile(a.Client).Name
	}
	return ""
}

// A hostsReport has the steps and the advice of all hosts' installers, and the folder and state of the first.
type hostsReport struct {
	setup.Report
	Hosts []hostReport `json:"hosts"`
}

type hostReport struct {
	Host string `json:"host"` // the name of its program
	setup.Report
}

// forEachHost takes a step for each host. One that fails keeps no other from its turn.
func forEachHost(hosts contract.Set, step func(contract.Adapter) (setup.Report, error)) (all hostsReport, failures error) {
	all.Done = []string{}
	for i, h := range hosts {
		report, err := step(h)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", h.Profile().Name, err))
			continue
		}
		if i == 0 {
			all.Dir, all.Registered = report.Dir, report.Registered
		}
		all.Done, all.Advice = append(all.Done, report.Done...), append(all.Advice, report.Advice...)
		all.Hosts = append(all.Hosts, hostReport{h.Profile().Program, report})
	}
	return all, failures
}

// failure tells what was done for the other hosts, and returns err.
func (r hostsReport) failure(err error) error {
	for line := range strings.Lines(r.String()) {
		hint(strings.TrimSuffix(line, "\n"))
	}
	return err
}

// withSandboxAdvice adds what the agent's host offers, if its sandbox is the cause of err.
func withSandboxAdvice(agent host.Identity, err error) error {
	if advice := dialects.Profile(agent.Host).SandboxAdvice; advice != "" && errors.Is(err, client.ErrBlocked) {
		return fmt.Errorf("%w. %s", err, advice)
	}
	return err
}
