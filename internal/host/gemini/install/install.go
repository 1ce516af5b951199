// Package install registers daybook with Gemini CLI: its hooks and MCP server in settings.json, and a policy that lets
// the memory tools run without asking.
package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/setup"
	"daybook/internal/lib/durable"
)

// Installer is the contract.Installer of Gemini CLI.
type Installer struct{}

// Install adds the hooks, the server and the policy. It changes nothing if the settings cannot take them.
func (Installer) Install(_ context.Context, b setup.Build) (setup.Report, error) {
	report := setup.Report{Dir: gemini.Home()}
	if strings.Contains(b.BinDir, "$") { // The client would expand it, and has no escape.
		return report, fmt.Errorf(`cannot have Gemini CLI run hooks from %q; move daybook and daybook-hook to a path without "$"`, b.BinDir)
	}
	settings, err := setup.OpenSettings(gemini.SettingsFile())
	if err != nil {
		return report, err
	}
	if err := settings.SetHooks(hookGroups(b)); err != nil {
		return report, err
	}
	if err := addServer(settings, b); err != nil {
		return report, err
	}
	if _, err := settings.Save(); err != nil {
		return report, err
	}
	if err := durable.WriteFile(policyFile(), []byte(policy()), 0o600); err != nil {
		return report, err
	}
	report.Registered, report.Advice = true, obstacles(settings)
	report.Done = []string{
		"Gemini CLI has daybook's hooks and MCP server in " + gemini.SettingsFile() + ". It runs them in the folders that you trust.",
		"It uses the memory tools without asking, by " + policyFile() + ".",
	}
	return report, nil
}

// Uninstall removes the hooks, the server and the policy.
func (Installer) Uninstall(context.Context) (report setup.Report, err error) {
	done := func(sentence string) { report.Dir, report.Done = gemini.Home(), append(report.Done, sentence) }
	changed, err := removeSettings()
	if err != nil {
		return report, err
	}
	if changed {
		done("Removed daybook's hooks and MCP server from " + gemini.SettingsFile() + ".")
	}
	if host.ReadText(policyFile()) == "" {
		return report, nil
	}
	if err := os.Remove(policyFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report, err
	}
	_ = os.Remove(filepath.Dir(policyFile())) // unless the user has policies too
	done("Removed " + policyFile() + ".")
	return report, nil
}

func removeSettings() (changed bool, err error) {
	if !strings.Contains(host.ReadText(gemini.SettingsFile()), "daybook") {
		return false, nil
	}
	settings, err := setup.OpenSettings(gemini.SettingsFile())
	if err != nil {
		return false, err
	}
	if err := settings.SetHooks(nil); err != nil {
		return false, err
	}
	if setup.IsCLI(serverCommand(settings)) {
		settings.Delete(servers, gemini.Server)
	}
	return settings.Save()
}

// Installed reports whether the user's settings run daybook-hook.
func (Installer) Installed() bool {
	settings, err := setup.OpenSettings(gemini.SettingsFile())
	return err == nil && len(settings.HookCommands()) > 0
}

// Refresh does nothing, since only an install changes the user's own settings.
func (Installer) Refresh(string, setup.Build) error { return nil }

// hookName is what the client shows while a hook runs, and what hooksConfig.disabled knows it by.
const hookName = "daybook"

// hookCommand never fails. The client takes a hook that cannot be found for one that refuses the prompt or the tool.
func hookCommand(b setup.Build) string { return b.HookCommand(gemini.Program) + " || true" }

// hookGroups returns daybook's entries among the hooks.
func hookGroups(b setup.Build) map[string][]json.RawMessage {
	type handler struct {
		Name    string `json:"name"`
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"` // in milliseconds
	}
	type group struct {
		Matcher  string    `json:"matcher,omitempty"`
		Handlers []handler `json:"hooks"`
	}
	const workTools = gemini.ShellTool + "|" + gemini.WriteTool + "|" + gemini.EditTool
	groups := map[string][]json.RawMessage{}
	for _, h := range []struct {
		event, matcher string
		timeout        int
	}{
		{gemini.SessionStart, "", 10_000},
		{gemini.BeforeAgent, "", 30_000},
		{gemini.BeforeTool, "^(" + workTools + ")$", 5_000},
		{gemini.AfterTool, "^(" + workTools + "|" + gemini.ReadTool + ")$", 5_000},
		{gemini.AfterAgent, "", 5_000},
		{gemini.PreCompress, "manual", 5_000},
		{gemini.SessionEnd, "", 5_000},
	} {
		entry, _ := json.Marshal(group{h.matcher, []handler{{hookName, "command", hookCommand(b), h.timeout}}}) // Texts always encode.
		groups[h.event] = []json.RawMessage{entry}
	}
	return groups
}
