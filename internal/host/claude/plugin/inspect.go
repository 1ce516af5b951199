package plugin

import (
	"context"
	"slices"
	"strings"

	"daybook/internal/host/setup"
)

// Inspect changes nothing, and returns what keeps the plugin in dir from working for b.
func Inspect(ctx context.Context, dir string, b setup.Build) ([]setup.Advice, error) {
	reinstall := func(text string) ([]setup.Advice, error) {
		return []setup.Advice{{Text: text, Commands: []string{"daybook install"}}}, nil
	}
	written, ours, err := readReceipt(dir)
	switch {
	case err != nil:
		return nil, err
	case !ours:
		return []setup.Advice{{Text: "The plugin is not installed.", Commands: []string{"daybook install"}, Absent: true}}, nil
	case written.Check() != nil:
		return reinstall("The plugin runs " + written.Hook() + ", which is not there.")
	case written.BinDir != b.BinDir:
		return reinstall("The plugin runs the daybook in " + written.BinDir + ", not this one.")
	case !haveClaude():
		return reinstall(`"claude" is not on PATH, so the plugin may not be registered.`)
	}
	plugins, err := list[listing](ctx, "list")
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(plugins, func(p listing) bool { return p.ID == pluginID })
	if i < 0 {
		return reinstall("The plugin is not registered with Claude Code.")
	}
	var r setup.Report
	adviseOnObstacles(&r, plugins[i], plugins)
	return r.Advice, nil
}

// adviseOnObstacles says what is in the way of a plugin that is registered.
func adviseOnObstacles(r *setup.Report, ours listing, plugins []listing) {
	if !ours.Enabled {
		advise(r, "This project's settings disable the plugin. To use it here, run:", command{"enable", pluginID})
	}
	for _, p := range plugins {
		if !p.Enabled || !strings.HasPrefix(p.ID, "claude-memory@") {
			continue
		}
		where := ""
		if p.ProjectPath != "" {
			where = " in " + p.ProjectPath
		}
		advise(r, "claude-memory is still enabled, so memories would be recalled twice. "+
			"daybook takes over its files. To disable it, run"+where+":", command{"disable", p.ID, "--scope", p.Scope})
	}
}

// Installed reports whether dir holds the plugin, whole or damaged.
func Installed(dir string) bool {
	_, ours, err := readReceipt(dir)
	return ours || err != nil
}
