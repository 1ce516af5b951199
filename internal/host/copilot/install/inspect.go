package install

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"slices"

	"daybook/internal/host/copilot"
	"daybook/internal/host/setup"
)

// Inspect changes nothing, and returns what keeps the installation from working for b.
func (i Installer) Inspect(_ context.Context, b setup.Build) ([]setup.Advice, error) {
	servers, settings, err := open()
	if err != nil {
		return nil, err
	}
	hooks, _ := os.ReadFile(copilot.HooksFile())
	var fault string
	switch plugin := isOn(settings, pluginKey...); {
	case !i.Installed() && plugin:
		fault = "Copilot CLI runs daybook's Claude Code plugin. That recalls and captures, but not when a command fails, " +
			"asks before each change of a memory, and denies tools if daybook-hook is ever missing."
	case !i.Installed():
		return setup.NotInstalled(copilot.Host{}.Profile()), nil
	case !bytes.Equal(hooks, hooksFile(b)):
		fault = copilot.HooksFile() + " does not have this daybook's hooks."
	case serverCommand(servers) != b.CLI():
		fault = "Copilot CLI does not have this daybook's MCP server."
	case plugin:
		fault = "Copilot CLI also runs daybook's Claude Code plugin, and so has each of daybook's tools twice."
	default:
		return obstacles(settings), nil
	}
	return []setup.Advice{{Text: fault, Commands: []string{"daybook install " + copilot.Program}}}, nil
}

// obstacles returns the user's settings that keep an installed daybook from working.
func obstacles(settings *setup.Settings) (advice []setup.Advice) {
	if isOn(settings, "disableAllHooks") {
		advice = append(advice, setup.Advice{Text: "Copilot CLI runs no hooks, so nothing is recalled or captured. Remove disableAllHooks from " + settingsFile() + "."})
	}
	var disabled []string
	_ = json.Unmarshal(settings.Get("disabledMcpServers"), &disabled) // Anything but a list disables none.
	if slices.Contains(disabled, copilot.Server) {
		advice = append(advice, setup.Advice{Text: "daybook's MCP server is switched off in Copilot CLI. Remove it from disabledMcpServers in " + settingsFile() + "."})
	}
	if isOn(settings, "sandbox", "enabled") {
		advice = append(advice, setup.Advice{Text: "Copilot CLI's sandbox confines hooks and MCP servers too. " +
			"It must let them read the folder of daybook's programs, which it does if that is on the PATH."})
	}
	return advice
}
