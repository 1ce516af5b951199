package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daybook/internal/config"
	"daybook/internal/host/adapters"
	"daybook/internal/host/contract"
	"daybook/internal/host/setup"
)

// hostsToCheck returns the hosts on this machine or, if there is none, the first.
func hostsToCheck() contract.Set {
	if present := adapters.All().Present(); len(present) > 0 {
		return present
	}
	return adapters.All()[:1]
}

func (e *exam) registration(ctx context.Context, h contract.Adapter, build setup.Build) string {
	install := strings.TrimSpace("daybook install " + h.Profile().ID)
	advice, err := h.Inspect(ctx, build)
	absent := slices.ContainsFunc(advice, func(a setup.Advice) bool { return a.Absent })
	if absent && slices.ContainsFunc(e.hosts, contract.Adapter.Installed) { // The user has chosen other agents.
		return fmt.Sprintf("not installed for %s, which %q would do", h.Profile().Name, "daybook install "+h.Profile().Program)
	}
	if err != nil && h.Installed() {
		e.note(failure, install, "%v", err)
	} else if err != nil { // The fault may be in the settings of an agent that daybook does not serve.
		e.note(warning, install, "%v", err)
	}
	for _, a := range advice {
		e.note(warning, strings.Join(a.Commands, " && "), "%s", a.Text)
	}
	return "registered with " + h.Profile().Name
}

// clients checks the clients that would draft their own sessions, and names the drafter of each. It reports whether
// any asks a model.
func (e *exam) clients(ctx context.Context) (drafters string, asks bool) {
	const orExtract = ", or: daybook config set --user capture.drafter extract"
	inUse := slices.DeleteFunc(slices.Clone(e.hosts), func(h contract.Adapter) bool { return !h.Installed() })
	if len(inUse) == 0 {
		inUse = e.hosts[:1]
	}
	var each []string
	for _, h := range inUse {
		switch name, setting := h.Profile().Program, e.config.Capture.Drafter; {
		case h.CanAsk(nil):
			each, asks = append(each, name), true
			if err := h.CheckClient(ctx); err != nil {
				e.note(failure, "Deal with what it names"+orExtract, "%v", err)
			}
		case setting == config.DrafterAuto:
			each = append(each, fmt.Sprintf("extract, which asks no model, since %q is not on PATH", name))
		default:
			e.note(failure, "Put "+name+" on PATH"+orExtract, "capture.drafter is %s, but %q is not on PATH.", setting, name)
		}
	}
	return strings.Join(each, "; "), asks
}
