// Package doctor looks for whatever keeps daybook from working in a project, and gives the fix for
// each thing that it finds. It repairs nothing itself, and never calls a model.
package doctor

import (
	"context"
	"fmt"

	"daybook/hooks/plugin"
	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/project"
)

// A Level says how much a finding matters.
type Level string

// After a warning daybook works, but not as well as it could. After a failure some of it does not.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// A Finding is the result of a check, or one of its results.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Subject is what is examined.
type Subject struct {
	Project   project.Project
	Build     plugin.Build
	PluginDir string
	// Status asks the project's service. If that fails, the checks that need no service still run.
	Status func() (api.Status, error)
}

// An exam collects the findings of the check that is running.
type exam struct {
	Subject
	config   *config.Config
	check    string
	findings []Finding
}

func (e *exam) note(level Level, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{e.check, level, fmt.Sprintf(format, args...), fix})
}

// run performs a check. If that finds nothing, what it returns describes the good state.
func (e *exam) run(name string, check func() string) {
	e.check = name
	before := len(e.findings)
	if fine := check(); len(e.findings) == before {
		e.note(OK, "", "%s", fine)
	}
}

// Examine runs every check. Each gives at least one finding.
func Examine(ctx context.Context, s Subject) []Finding {
	e := &exam{Subject: s, config: config.For(s.Project.Root).Load()}
	status, err := s.Status()
	e.run("installation", e.installation)
	e.run("plugin", func() string { return e.plugin(ctx) })
	e.run("permissions", e.permissions)
	e.run("space", e.space)
	e.run("config", e.settings)
	e.run("drafter", func() string { return e.drafter(status.Capture) })
	e.run("service", func() string { return e.service(status, err) })
	if err == nil {
		e.run("backlog", func() string { return e.backlog(status) })
		e.run("drift", func() string { return e.drift(status) })
	}
	return e.findings
}
