package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/cli/terminal"
	"daybook/internal/host/adapters"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/tools/importers"
)

type importCmd struct {
	Source    string   `arg:"" help:"A folder or file, - for an export on standard input, or auto-memory for the agent's own memory of this project."`
	DryRun    bool     `help:"Show what would happen, and change nothing."`
	From      []string `placeholder:"NAME" help:"The projects to take from claude-mem's database. The default is this project's folder name."`
	Sensitive bool     `help:"Also take the observations that claude-mem marked sensitive."`
}

func (importCmd) Help() string {
	return "It recognises a claude-memory store, an export, an agent's auto memory, decision records, files of rules and claude-mem's database. " +
		"It is safe to repeat: only what is new or has changed in the source is taken, and what was edited, retired or erased here stays so.\n\n" + examples(
		`import docs/adr --dry-run`,
		`import ../other-project`,
		`import .cursor/rules`,
		`import auto-memory`,
		`import ~/.claude-mem/claude-mem.db --from shop`,
	)
}

func (c *importCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	path := c.Source
	if _, err := os.Lstat(path); err != nil && path == "auto-memory" {
		path = adapters.All().AutoMemory(p)
	}
	options := a.importOptions(p, api.ImportRequest{Caller: a.caller(""), DryRun: c.DryRun}, true)
	options.Stdin, options.From, options.Sensitive = os.Stdin, c.From, c.Sensitive
	report, err := importers.Import(a.ctx, path, options)
	a.bar.Clear()
	report.DryRun = c.DryRun
	switch {
	case err == nil, errors.Is(err, importers.ErrAllSkipped):
		if len(report.Items) == 0 {
			a.warn("the export is empty, so nothing was imported")
		}
		err = cmp.Or(emit(a, report, func() { printImport(a, report.Kind, report) }), err)
	case errors.Is(err, fs.ErrNotExist) && path != c.Source:
		return fmt.Errorf("import: the agent has no auto memory in %s; if an autoMemoryDirectory that daybook cannot see moved it, name that folder", path)
	case len(report.Items) > 0 && !c.DryRun:
		hint(fmt.Sprintf("Stopped after %s. Run the same import again to go on.", plain.Count(len(report.Items), "item", "items")))
	}
	if err != nil {
		return fmt.Errorf("import %s: %w", c.Source, err)
	}
	return nil
}

// importOptions sends each batch of a source in a request like the given one. final says that no source follows.
func (a *app) importOptions(p project.Project, request api.ImportRequest, final bool) importers.Options {
	// The bar counts items, so it does not give way to the service's own progress with each batch.
	service := client.Client{Project: p, Listener: rpc.Listener{Warning: a.warn}}
	return importers.Options{
		Project: p,
		Offer: func(items []api.Portable, last bool) ([]api.Imported, error) {
			request.Items, request.Last = items, last && final
			return client.Call(a.ctx, service, api.Import, request)
		},
		Progress: func(done, total int) {
			if terminal.IsTerminal(os.Stderr) {
				a.bar.Show("Importing", done, total)
			}
		},
	}
}

// printImport leaves out the items that are as they were, and those that a real import simply created.
func printImport(a *app, name string, r api.ImportReport) {
	verbs := map[string]string{api.StatusCreated: "created", api.StatusUpdated: "updated", api.StatusSkipped: "skipped"}
	if r.DryRun {
		verbs = map[string]string{api.StatusCreated: "would create", api.StatusUpdated: "would update", api.StatusSkipped: "would skip"}
	}
	for _, item := range r.Items {
		switch {
		case item.Status == api.StatusUnchanged:
			continue
		case item.Status == api.StatusSkipped:
			say(plain.Line(fmt.Sprintf("%s %s: %s", verbs[item.Status], item.Item, item.Reason)))
		case item.Status == api.StatusUpdated || r.DryRun:
			say(plain.Line(fmt.Sprintf("%s %s/%s from %s", verbs[item.Status], item.Category, item.ID, item.Item)))
		}
		for _, warning := range item.Warnings {
			a.warn(item.Item + ": " + warning)
		}
		if len(item.Redacted) > 0 {
			a.warn(item.Item + ": a secret was redacted before anything was stored: " + strings.Join(item.Redacted, ", "))
		}
	}
	summary := fmt.Sprintf("%s: %d created, %d updated, %d unchanged, %d skipped", name, r.Created, r.Updated, r.Unchanged, r.Skipped)
	if r.DryRun {
		summary += " (dry run: nothing was written)"
	}
	say(summary)
}
