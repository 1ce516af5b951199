// Package doctor looks for whatever keeps daybook from working in a project, and gives the fix for
// each thing that it finds. It repairs nothing itself, and never calls a model.
package doctor

import (
	"cmp"
	"context"
	"fmt"

	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/host/contract"
	"daybook/internal/host/setup"
	"daybook/internal/project"
)

// After a warning daybook works, but not as well as it could. After a failure some of it does not.
const (
	ok      = "ok"
	warning = "warning"
	failure = "failure"
)

// A Finding is the result of a check, or one of its results.
type Finding struct {
	Check  string `json:"check"`
	Level  string `json:"level"` // "ok", "warning" or "failure"
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Failed reports whether some of daybook does not work because of what was found.
func (f Finding) Failed() bool { return f.Level == failure }

// An exam collects the findings of the check that is running.
type exam struct {
	project  project.Project
	config   *config.Config
	hosts    contract.Set // on this machine
	check    string
	findings []Finding
}

func (e *exam) note(level, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{e.check, level, fmt.Sprintf(format, args...), fix})
}

// run performs a check. If that finds nothing, what it returns describes the good state.
func (e *exam) run(name string, check func() string) {
	e.check = name
	before := len(e.findings)
	if fine := check(); len(e.findings) == before {
		e.note(ok, "", "%s", fine)
	}
}

// Examine runs every check on the running binaries and p. Each gives at least one finding. If asking
// the service fails, the checks that need no service still run.
//
// Deprecated: It names internal types. Run "daybook doctor --json" instead.
func Examine(ctx context.Context, p project.Project, askService func() (api.Status, error)) []Finding {
	e := &exam{project: p, config: config.For(p.Root).Load(), hosts: hostsToCheck()}
	status, err := askService()
	build, unknown := setup.Current()
	e.run("installation", func() string { return e.installation(build, unknown) })
	for _, h := range e.hosts {
		e.run(cmp.Or(h.Profile().ID, "plugin"), func() string { return e.registration(ctx, h, build) })
	}
	e.run("permissions", e.permissions)
	e.run("space", e.space)
	e.run("config", e.settings)
	e.run("drafter", func() string { return e.drafter(ctx, status.Capture) })
	e.run("model", func() string { return e.model(status.Meaning) })
	e.run("service", func() string { return e.service(status, err) })
	if err == nil {
		e.run("backlog", func() string { return e.backlog(status) })
		e.run("drift", func() string { return e.drift(status) })
		e.run("secrets", func() string { return e.secrets(status.Secrets) })
	}
	e.sharing(ctx)
	if status.Sync.Joined || status.Sync.Error != "" {
		e.run("sync", func() string { return e.sync(status.Sync) })
	}
	return e.findings
}
