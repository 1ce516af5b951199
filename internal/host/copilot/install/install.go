// Package install registers daybook with Copilot CLI: its hooks in a file of their own, and its MCP server in
// mcp-config.json.
package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/host/copilot"
	"daybook/internal/host/setup"
	"daybook/internal/lib/durable"
)

// Installer is the contract.Installer of Copilot CLI.
type Installer struct{}

func serversFile() string  { return filepath.Join(copilot.Home(), "mcp-config.json") }
func settingsFile() string { return filepath.Join(copilot.Home(), "settings.json") }

// serverKey returns the path of daybook's MCP server in serversFile, or of one of its members.
func serverKey(member ...string) []string {
	return append([]string{"mcpServers", copilot.Server}, member...)
}

// pluginKey is the path of the setting that switches the Claude Code plugin on.
var pluginKey = []string{"enabledPlugins", "daybook@daybook"}

func isOn(s *setup.Settings, key ...string) bool { return string(s.Get(key...)) == "true" }

// Install adds the hooks and the server. It changes nothing unless it can read both of the user's files.
func (Installer) Install(_ context.Context, b setup.Build) (setup.Report, error) {
	report := setup.Report{Dir: copilot.Home()}
	servers, settings, err := open()
	if err != nil {
		return report, err
	}
	if err := addServer(servers, b); err != nil {
		return report, err
	}
	if _, err := servers.Save(); err != nil {
		return report, err
	}
	if err := durable.WriteFile(copilot.HooksFile(), hooksFile(b), 0o600); err != nil {
		return report, err
	}
	report.Registered, report.Advice = true, obstacles(settings)
	report.Done = []string{"Copilot CLI has daybook's hooks in " + copilot.HooksFile() + ", and its MCP server in " + serversFile() + "."}
	if !isOn(settings, pluginKey...) {
		return report, nil
	}
	if err := settings.Set(json.RawMessage("false"), pluginKey...); err != nil {
		return report, err
	}
	if _, err := settings.Save(); err != nil {
		return report, err
	}
	report.Done = append(report.Done, "Switched daybook's Claude Code plugin off in Copilot CLI, which would otherwise have each tool twice.")
	return report, nil
}

func open() (servers, settings *setup.Settings, err error) {
	if servers, err = setup.OpenSettings(serversFile()); err != nil {
		return nil, nil, err
	}
	settings, err = setup.OpenSettings(settingsFile())
	return servers, settings, err
}

// serverCommand returns the program of daybook's MCP server, or "" if there is none.
func serverCommand(servers *setup.Settings) (command string) {
	_ = json.Unmarshal(servers.Get(serverKey("command")...), &command) // Anything but a text is no command.
	return command
}

// addServer keeps what the user has added to the server's entry.
func addServer(servers *setup.Settings, b setup.Build) error {
	if servers.Get(serverKey()...) == nil {
		if err := servers.Set(json.RawMessage(`{"type":"local","tools":["*"]}`), serverKey()...); err != nil {
			return err
		}
	} else if !setup.IsCLI(serverCommand(servers)) {
		return fmt.Errorf("%s has another MCP server with the name %q; rename or remove it, and try again", serversFile(), copilot.Server)
	}
	command, _ := json.Marshal(b.CLI()) // A text always encodes.
	return errors.Join(
		servers.Set(command, serverKey("command")...),
		servers.Set(json.RawMessage(`["mcp","--host","`+copilot.Program+`"]`), serverKey("args")...))
}

// Uninstall removes the hooks, the server and the Claude Code plugin. Each goes even if another cannot.
func (Installer) Uninstall(context.Context) (report setup.Report, err error) {
	for _, step := range []struct {
		what, file string
		remove     func() (removed bool, err error)
	}{
		{"hooks", copilot.HooksFile(), removeHooks},
		{"MCP server", serversFile(), removeServer},
		{"Claude Code plugin", settingsFile(), removePlugin},
	} {
		if text, _ := os.ReadFile(step.file); step.file != copilot.HooksFile() && !bytes.Contains(text, []byte("daybook")) {
			continue
		}
		removed, stepErr := step.remove()
		err = errors.Join(err, stepErr)
		if removed {
			report.Dir = copilot.Home()
			report.Done = append(report.Done, fmt.Sprintf("Removed daybook's %s from Copilot CLI (%s).", step.what, step.file))
		}
	}
	return report, err
}

func removeHooks() (removed bool, err error) {
	err = os.Remove(copilot.HooksFile())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func removeServer() (removed bool, err error) {
	servers, err := setup.OpenSettings(serversFile())
	if err != nil || !setup.IsCLI(serverCommand(servers)) {
		return false, err
	}
	servers.Delete(serverKey()...)
	if servers.Get("mcpServers") == nil && string(servers.Get()) != "{}" { // The client needs that member in a file that stays.
		if err := servers.Set(json.RawMessage("{}"), "mcpServers"); err != nil {
			return false, err
		}
	}
	return servers.Save()
}

// removePlugin matters because the plugin's hooks fail once daybook-hook is gone, and so deny the tools.
func removePlugin() (removed bool, err error) {
	settings, err := setup.OpenSettings(settingsFile())
	if err != nil {
		return false, err
	}
	settings.Delete(pluginKey...)
	settings.Delete("extraKnownMarketplaces", "daybook")
	return settings.Save()
}

// Installed reports whether daybook's hooks file is there.
func (Installer) Installed() bool {
	_, err := os.Stat(copilot.HooksFile())
	return err == nil
}

// Refresh does nothing. The hooks name the programs by their paths, so an update in place needs no change.
func (Installer) Refresh(string, setup.Build) error { return nil }
