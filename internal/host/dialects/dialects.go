// Package dialects lists the hosts for daybook-hook, and for whatever else needs only their light parts: their
// dialects, and the marks by which their agents are recognised. Package adapters has the same hosts, whole.
package dialects

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/host/codex"
	"daybook/internal/host/copilot"
	"daybook/internal/host/gemini"
)

// All returns the dialect of each host. The first is meant where none is named.
func All() []host.Dialect {
	return []host.Dialect{
		claude.Host{},
		codex.Host{},
		gemini.Host{},
		copilot.Host{},
	}
}

// Marks returns the marks of each agent that daybook recognises, with or without an adapter.
func Marks() []host.Marks {
	return []host.Marks{
		claude.Marks(),
		codex.Marks(),
		gemini.Marks(),
		copilot.Marks(),
		{Name: "opencode", Host: "opencode", Flags: []string{"OPENCODE"}, Sessions: []string{"OPENCODE_SESSION_ID"}},
		{Name: "cursor", Host: "cursor", Flags: []string{"CURSOR_AGENT"}, Sessions: []string{"CURSOR_CONVERSATION_ID"}},
	}
}

// Named returns the dialect of the host whose program has this name, in any letter case. An empty name stands for the first.
func Named(program string) (host.Dialect, error) {
	var names []string
	for _, d := range All() {
		if program == "" || strings.EqualFold(program, d.Profile().Program) {
			return d, nil
		}
		names = append(names, d.Profile().Program)
	}
	return nil, fmt.Errorf("daybook has no hooks for a host %q; it has them for %s", program, strings.Join(names, ", "))
}

// Profile returns the facts about the host with an ID. Of one without an adapter it knows only that name.
func Profile(id string) host.Profile {
	for _, d := range All() {
		if profile := d.Profile(); profile.ID == id {
			return profile
		}
	}
	return host.Profile{ID: id, Program: id, Name: id, Agent: id}
}

// Identity returns the agent that started this process, if one did.
func Identity() host.Identity { return host.Identify(Marks()) }

// Starter returns the agent that has started an MCP server: the one of this name or, if that is empty, the one whose
// marks the environment has, or else the first.
func Starter(name string) (host.Identity, error) {
	if name == "" {
		return cmp.Or(Identity(), Marks()[0].Identity()), nil
	}
	var names []string
	for _, m := range Marks() {
		if strings.EqualFold(name, m.Name) {
			return m.Identity(), nil
		}
		names = append(names, m.Name)
	}
	return host.Identity{}, fmt.Errorf("daybook knows no host %q; leave --host out, or give one of %s", name, strings.Join(names, ", "))
}

// IdentityVariables returns the variables that tell a daybook command which agent runs it.
func IdentityVariables() (variables []string) {
	for _, m := range Marks() {
		variables = append(variables, m.Variables()...)
	}
	return variables
}

// LaunchDir returns dir or, if that is empty, the directory in which an agent's session began, if its host says so.
func LaunchDir(dir string, agent host.Identity) string {
	for _, d := range All() {
		if finder, ok := d.(host.LaunchFinder); ok && dir == "" && d.Profile().ID == agent.Host {
			return finder.LaunchDir(agent.Session)
		}
	}
	return cmp.Or(dir, os.Getenv(Profile(agent.Host).LaunchVariable))
}
