// Package install registers daybook with Codex CLI: its hooks in hooks.json, and its MCP server in config.toml.
package install

import (
	"bytes"
	"context"
	"encoding/json"
	"os"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/host/codex/configfile"
	"daybook/internal/host/setup"
)

// Installer is the contract.Installer of Codex CLI.
type Installer struct{}

// Install adds the hooks and the server. It changes neither file unless it can change both.
func (Installer) Install(_ context.Context, b setup.Build) (setup.Report, error) {
	report := setup.Report{Dir: codex.Home()}
	hooks, config, err := open()
	if err != nil {
		return report, err
	}
	if err := hooks.SetHooks(hookGroups(b)); err != nil {
		return report, err
	}
	settings, err := readSettings(config)
	if err != nil {
		return report, err
	}
	if err := addServer(config, settings.Servers[codex.Server], b); err != nil {
		return report, err
	}
	if _, err := config.Save(); err != nil {
		return report, err
	}
	changed, err := hooks.Save()
	if err != nil {
		return report, err
	}
	report.Registered = true
	report.Done = []string{"Codex CLI has daybook's hooks in " + codex.HooksFile() + ", and its MCP server in config.toml beside it."}
	if changed {
		report.Advice = append(report.Advice, askForTrust())
	}
	report.Advice = append(report.Advice, settings.obstacles()...)
	return report, nil
}

// Uninstall removes the hooks and the server. The hooks go even if config.toml cannot be read.
func (Installer) Uninstall(context.Context) (report setup.Report, err error) {
	if err := removeHooks(&report); err != nil {
		return report, err
	}
	err = removeServer(&report)
	if len(report.Done) > 0 {
		report.Dir = codex.Home()
	}
	return report, err
}

// Installed reports whether hooks.json runs daybook-hook.
func (Installer) Installed() bool {
	hooks, err := setup.OpenSettings(codex.HooksFile())
	return err == nil && len(hooks.HookCommands()) > 0
}

// Refresh does nothing. Codex CLI stops running a hook that has changed, until the user trusts it again.
func (Installer) Refresh(string, setup.Build) error { return nil }

func open() (*setup.Settings, *configfile.File, error) {
	hooks, err := setup.OpenSettings(codex.HooksFile())
	if err != nil {
		return nil, nil, err
	}
	config, err := configfile.Open(codex.ConfigFile(codex.Home()))
	return hooks, config, err
}

func mentionsDaybook(file string) bool {
	data, err := os.ReadFile(file)
	return err == nil && bytes.Contains(data, []byte("daybook"))
}

// removeHooks takes daybook's entries out of hooks.json, and adds that to the report.
func removeHooks(report *setup.Report) error {
	if !mentionsDaybook(codex.HooksFile()) {
		return nil
	}
	hooks, err := setup.OpenSettings(codex.HooksFile())
	if err != nil {
		return err
	}
	if err := hooks.SetHooks(nil); err != nil {
		return err
	}
	removed, err := hooks.Save()
	if removed && err == nil {
		report.Done = append(report.Done, "Removed daybook's hooks from "+codex.HooksFile()+".")
	}
	return err
}

// hookGroups returns daybook's entries in hooks.json.
func hookGroups(b setup.Build) map[string][]json.RawMessage {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"` // in seconds
	}
	type group struct {
		Matcher  string    `json:"matcher,omitempty"`
		Handlers []handler `json:"hooks"`
	}
	const workTools = codex.ShellTool + "|" + codex.PatchTool
	groups := map[string][]json.RawMessage{}
	for _, h := range []struct {
		event   host.Kind
		matcher string
		timeout int
	}{
		{host.SessionStart, "", 10},
		{host.Prompt, "", 30},
		{host.BeforeTool, "^(" + workTools + "|.*" + codex.SpawnTool + "|" + codex.ToolPrefix + ".*)$", 5},
		{host.AfterTool, "^(" + workTools + ")$", 5},
		{host.SubagentStart, "", 5},
		{host.SubagentEnd, "", 5},
		{host.TurnEnd, "", 5},
		{host.Compaction, "", 5},
		{host.SessionEnd, "", 3}, // the most that the client allows
	} {
		entry, _ := json.Marshal(group{h.matcher, []handler{{"command", b.HookCommand(codex.Program), h.timeout}}}) // Texts always encode.
		groups[string(h.event)] = []json.RawMessage{entry}
	}
	return groups
}
