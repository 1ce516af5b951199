package install

import (
	"context"
	"slices"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/setup"
)

// Inspect changes nothing, and returns what keeps the installation from working for b.
func (Installer) Inspect(_ context.Context, b setup.Build) ([]setup.Advice, error) {
	settings, err := setup.OpenSettings(gemini.SettingsFile())
	if err != nil {
		return nil, err
	}
	if len(settings.HookCommands()) == 0 {
		return setup.NotInstalled(gemini.Host{}.Profile()), nil
	}
	if fault := faultOf(settings, b); fault != "" {
		return []setup.Advice{{Text: fault, Commands: []string{"daybook install " + gemini.Program}}}, nil
	}
	return obstacles(settings), nil
}

// faultOf returns what an install would mend, or "".
func faultOf(settings *setup.Settings, b setup.Build) string {
	commands := settings.HookCommands()
	other := slices.IndexFunc(commands, func(command string) bool { return command != hookCommand(b) })
	switch {
	case other >= 0:
		return "Gemini CLI's hooks run " + commands[other] + ", not this daybook's."
	case len(commands) != len(hookGroups(b)):
		return "Some of daybook's hooks are missing from " + gemini.SettingsFile() + ", or are there twice."
	case serverCommand(settings) != b.CLI():
		return "Gemini CLI does not have this daybook's MCP server."
	case host.ReadText(policyFile()) != policy():
		return "Gemini CLI may ask before it uses a memory tool, since " + policyFile() + " is missing or out of date."
	}
	return ""
}

// obstacles returns the user's own settings that keep daybook from working.
func obstacles(settings *setup.Settings) (advice []setup.Advice) {
	note := func(applies bool, text string) {
		if applies {
			advice = append(advice, setup.Advice{Text: text + " Change that in " + gemini.SettingsFile() + "."})
		}
	}
	list := func(path ...string) []string { return valueOf[[]string](settings, path...) }
	allowed := list("mcp", "allowed")
	sandbox := string(settings.Get("tools", "sandbox"))
	note(string(settings.Get("hooksConfig", "enabled")) == "false", "Gemini CLI runs no hooks, since hooksConfig.enabled is false.")
	note(slices.Contains(list("hooksConfig", "disabled"), hookName), "Gemini CLI skips daybook's hooks, since hooksConfig.disabled names them.")
	note(slices.Contains(list("mcp", "excluded"), gemini.Server), "Gemini CLI does not start daybook's MCP server, since mcp.excluded names it.")
	note(len(allowed) > 0 && !slices.Contains(allowed, gemini.Server) && !slices.Contains(allowed, "*"),
		"Gemini CLI does not start daybook's MCP server, since mcp.allowed does not name it.")
	note(!slices.Contains([]string{"", "false", "null", `""`}, sandbox) && sandbox[0] != '{' || valueOf[bool](settings, "tools", "sandbox", "enabled"),
		"With tools.sandbox, all of Gemini CLI runs in a sandbox, where its hooks may find neither daybook nor its service.")
	return advice
}
