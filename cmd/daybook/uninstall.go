package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/cli/terminal"
	"daybook/internal/host/adapters"
	"daybook/internal/host/contract"
	"daybook/internal/host/setup"
	"daybook/internal/project"
)

type uninstallCmd struct {
	Agents []string `arg:"" optional:"" name:"agent" help:"Only remove daybook from these agents: ${hosts}."`
	Purge  bool     `help:"Also delete every journal, the backups, the model and your settings. The memories' files stay, but their history is lost."`
}

func (uninstallCmd) Help() string { return examples(`uninstall`) }

func (c *uninstallCmd) Run(a *app) (err error) {
	var result struct {
		hostsReport
		Projects []knownProject `json:"projects"`
		Purged   bool           `json:"purged"`
	}
	if err := a.onlyPerson("uninstall daybook"); err != nil {
		return err
	}
	if len(c.Agents) > 0 {
		return c.fromSome(a)
	}
	if c.Purge && terminal.IsTerminal(os.Stdin) && !confirm("Delete the history of every project's memory, and its backups?") {
		return errors.New("nothing was changed")
	}
	result.Purged = c.Purge
	result.Projects, err = knownProjects()
	if err != nil {
		return err
	}
	result.hostsReport, err = uninstallFrom(a, adapters.All())
	if err != nil {
		return err
	}
	for i, p := range result.Projects {
		if p.Exists {
			err = errors.Join(err, c.leave(a, p.found))
			result.Projects[i].Running = client.Running(p.Journal)
		}
	}
	if c.Purge && err == nil {
		err = errors.Join(purgeData(), os.RemoveAll(project.CacheDir()), os.RemoveAll(filepath.Dir(project.UserConfig())))
	}
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		say(result.String())
		c.printWhere(result.Projects)
	})
}

// fromSome removes daybook from the agents that are named. The others go on using it.
func (c *uninstallCmd) fromSome(a *app) error {
	if c.Purge {
		return errors.New("--purge is for all agents; name none")
	}
	named, err := namedHosts(c.Agents)
	if err != nil {
		return err
	}
	report, err := uninstallFrom(a, named)
	if err != nil {
		return err
	}
	return emit(a, report, func() { say(cmp.Or(report.String(), "There was nothing to remove.")) })
}

func uninstallFrom(a *app, hosts contract.Set) (hostsReport, error) {
	report, err := forEachHost(hosts, func(h contract.Adapter) (setup.Report, error) { return h.Uninstall(a.ctx) })
	if err != nil {
		return report, report.failure(err)
	}
	return report, nil
}

// leave stops a project's service. A purge first makes sure that the files hold every memory.
func (c *uninstallCmd) leave(a *app, p project.Project) error {
	if _, err := os.Stat(p.JournalDir); err == nil && c.Purge {
		if _, err := client.Call(a.ctx, client.Client{Project: p}, api.Replay, api.ReplayRequest{}); err != nil {
			return fmt.Errorf("%s keeps its journal, since its files could not be written: %w", p.Root, err)
		}
	}
	if _, err := client.Stop(p.JournalDir); err != nil || !c.Purge {
		return err
	}
	return os.RemoveAll(p.JournalDir)
}

func (c *uninstallCmd) printWhere(known []knownProject) {
	say("\nYour memories stay where they are:")
	for _, p := range known {
		if !p.Exists || !project.HasStore(p.Path) {
			continue
		}
		say("  " + filepath.Join(p.Path, project.MemoryDir))
		if !c.Purge {
			say("    journal: " + p.Journal)
		}
	}
	if project.HasStore(project.PersonalDir()) {
		say("  personal: " + project.PersonalDir())
	}
	if !c.Purge {
		say("  backups: " + project.BackupDir())
	}
}
