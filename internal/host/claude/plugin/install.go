package plugin

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"daybook/internal/host/setup"
)

// The plugin's folder is also a marketplace, which offers this one plugin.
const (
	marketplaceName = "daybook"
	pluginID        = "daybook@" + marketplaceName
)

func advise(r *setup.Report, text string, commands ...command) {
	advice := setup.Advice{Text: text}
	for _, c := range commands {
		advice.Commands = append(advice.Commands, c.String())
	}
	r.Advice = append(r.Advice, advice)
}

// Install writes the plugin to dir and registers it for the user, through the claude on PATH.
// If there is none, it still succeeds, and the report advises how to register later. After an
// error the report says how far it got.
func Install(ctx context.Context, dir string, b setup.Build) (setup.Report, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return setup.Report{}, err
	}
	r := setup.Report{Dir: dir}
	if err := Write(dir, b); err != nil {
		return r, err
	}
	r.Done = append(r.Done, fmt.Sprintf("Wrote the plugin to %s.", dir))

	// Both are safe to repeat. The first also follows a folder that moved, and the second also
	// enables a plugin that was disabled.
	register := []command{{"marketplace", "add", dir}, {"install", pluginID}}
	if !haveClaude() {
		advise(&r, `The plugin is not registered, because "claude" is not on PATH. `+
			`Once it is, run "daybook install" again, or:`, register...)
		return r, nil
	}
	for _, c := range register {
		if _, err := c.run(ctx); err != nil {
			return r, err
		}
	}
	return r, confirm(ctx, &r, b)
}

// confirm checks a registration against what Claude Code lists, and advises on what is in its way.
func confirm(ctx context.Context, r *setup.Report, b setup.Build) error {
	plugins, err := list[listing](ctx, "list")
	if err != nil {
		return err
	}
	i := slices.IndexFunc(plugins, func(p listing) bool { return p.ID == pluginID && p.Scope == "user" })
	if i < 0 {
		return fmt.Errorf(`claude accepted %s but does not list it; look for the cause with "claude plugin list"`, pluginID)
	}
	// Installing again keeps the version on record from the first time.
	if plugins[i].Version != b.Version {
		if _, err := (command{"update", pluginID, "--scope", "user"}).run(ctx); err != nil {
			return err
		}
	}
	r.Registered = true
	r.Done = append(r.Done, fmt.Sprintf("Registered %s %s with Claude Code. New sessions load it.", pluginID, b.Version))

	adviseOnObstacles(r, plugins[i], plugins)
	return nil
}

// Uninstall unregisters the plugin and removes its files from dir. If claude fails, the files stay,
// so that Claude Code is not left with a broken plugin. If claude is not on PATH, they go, and the
// report advises how to unregister later.
func Uninstall(ctx context.Context, dir string) (setup.Report, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return setup.Report{}, err
	}
	r := setup.Report{Dir: dir}

	// Removing a marketplace uninstalls its plugins from every scope, but fails when repeated.
	unregister := command{"marketplace", "remove", marketplaceName}
	reachable := haveClaude()
	if reachable {
		known, err := list[marketplace](ctx, "marketplace", "list")
		if err != nil {
			return r, err
		}
		if slices.Contains(known, marketplace{marketplaceName}) {
			if _, err := unregister.run(ctx); err != nil {
				return r, err
			}
			r.Done = append(r.Done, fmt.Sprintf("Unregistered %s from Claude Code.", pluginID))
		}
	}

	removed, err := remove(dir)
	if err != nil {
		return r, fmt.Errorf("remove the plugin: %w", err)
	}
	if removed {
		r.Done = append(r.Done, fmt.Sprintf("Removed the plugin from %s.", dir))
	}
	if removed && !reachable {
		advise(&r, `"claude" is not on PATH. If Claude Code still lists the plugin, run:`, unregister)
	}
	if len(r.Done) == 0 {
		r.Done = append(r.Done, "The plugin is not installed.")
	}
	return r, nil
}
