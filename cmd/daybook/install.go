package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"daybook/internal/cli/terminal"
	"daybook/internal/embedding/modelcache"
	"daybook/internal/host/adapters"
	"daybook/internal/host/contract"
	"daybook/internal/host/setup"
)

type installCmd struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"The agents to install for: ${hosts}."`
	Folder  string   `name:"dir" placeholder:"DIR" type:"path" help:"Only write the plugin into DIR, for an agent to load from there."`
	NoModel bool     `help:"Do not download the model (91 MB) that lets recall match by meaning."`
}

func (installCmd) Help() string {
	first := adapters.All()[0].Profile()
	return "In a terminal it finds the agents on this machine, and asks about each. Elsewhere it installs for " + first.Name + ", " +
		"unless you name agents. Safe to repeat.\n\n" + examples(`install`, `install `+first.Program+` --no-model`, `install --dir ./plugin`)
}

func (c *installCmd) Run(a *app) error {
	build, err := setup.Current()
	if err != nil {
		return err
	}
	chosen, err := c.choose(a)
	if err != nil {
		return err
	}
	if err := build.Check(); err != nil {
		return err
	}
	report, err := forEachHost(chosen, func(h contract.Adapter) (setup.Report, error) { return c.install(a, h, build) })
	if err != nil {
		return report.failure(err)
	}
	if err := c.pullModel(a); err != nil {
		return err
	}
	model := modelcache.User().Status()
	if model.State == modelcache.Ready {
		report.Done = append(report.Done, "The model for recall by meaning is in "+model.Path+".")
	}
	report.Done = append(report.Done, tokenNotice)
	result := struct {
		hostsReport
		Model modelcache.Status `json:"model"`
	}{report, model}
	return emit(a, result, func() { say(report.String()) })
}

func (c *installCmd) install(a *app, h contract.Adapter, build setup.Build) (setup.Report, error) {
	if c.Folder == "" {
		return h.Install(a.ctx, build)
	}
	if packager, ok := h.(contract.Packager); ok {
		return packager.Package(c.Folder, build)
	}
	return setup.Report{}, fmt.Errorf("%s does not load daybook from a folder; leave --dir out", h.Profile().Name)
}

// choose returns the hosts that are named or, in a terminal, those on this machine that the user wants. Otherwise it
// returns the first, so that no script changes an agent's settings without naming that agent.
func (c *installCmd) choose(a *app) (chosen contract.Set, err error) {
	all := adapters.All()
	switch {
	case len(c.Agents) > 0:
		return namedHosts(c.Agents)
	case c.Folder != "":
		return all[:1], nil
	}
	found := all.Present()
	if a.json || !terminal.IsTerminal(os.Stdin) || len(found) == 0 {
		for _, h := range found {
			if p := h.Profile(); p.ID != all[0].Profile().ID && !h.Installed() {
				hint(fmt.Sprintf(`%s is on this machine too. "daybook install %s" gives it the same memory.`, p.Name, p.Program))
			}
		}
		return all[:1], nil
	}
	for _, h := range found {
		if h.Installed() || confirm("Install daybook for "+h.Profile().Name+"?") {
			chosen = append(chosen, h)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("nothing was installed")
	}
	return chosen, nil
}

// pullModel fails only if it is interrupted, since daybook works without the model.
func (c *installCmd) pullModel(a *app) error {
	if c.NoModel || c.Folder != "" {
		return nil
	}
	_, err := pullModel(a, "")
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		a.warn("recall matches words alone until it has its model: " + err.Error())
	}
	return nil
}
