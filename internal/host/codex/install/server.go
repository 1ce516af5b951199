package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/host/codex/configfile"
	"daybook/internal/host/setup"
	"daybook/internal/lib/plain"
)

const serverTable = "mcp_servers." + codex.Server

// settings are the parts of config.toml that concern daybook.
type settings struct {
	Servers  map[string]server   `toml:"mcp_servers"`
	Plugins  map[string]switched `toml:"plugins"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
}

type switched struct {
	Enabled *bool `toml:"enabled"`
}

type server struct {
	Enabled   *bool               `toml:"enabled"`
	Command   string              `toml:"command"`
	URL       string              `toml:"url"`
	Args      []string            `toml:"args"`
	Variables []any               `toml:"env_vars"` // names, or tables that have one
	Approval  string              `toml:"default_tools_approval_mode"`
	Tools     map[string]struct{} `toml:"tools"`
}

// foreign reports whether the server is another program, which only shares daybook's name.
func (s server) foreign() bool { return s.URL != "" || s.Command != "" && !setup.IsCLI(s.Command) }

func off(setting *bool) bool { return setting != nil && !*setting }

func readSettings(config *configfile.File) (s settings, err error) {
	err = configfile.Decode(config, &s)
	return s, err
}

var (
	serverArgs = []string{"mcp", "--host", codex.Program}
	// serverVariables are those by which the server finds the same service as the hooks. The client passes on few others.
	serverVariables = []string{"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "DAYBOOK_DISABLE", codex.HomeVariable}
)

// addServer completes the server's table, which had the values of old. What the user has chosen there stays.
func addServer(config *configfile.File, old server, b setup.Build) error {
	if old.foreign() {
		return fmt.Errorf("%s has another MCP server with the name %q; rename or remove it, and try again", codex.ConfigFile(codex.Home()), codex.Server)
	}
	if old.Command != b.CLI() {
		config.Set(serverTable, "command", encode(b.CLI()))
	}
	if !slices.Equal(old.Args, serverArgs) {
		config.Set(serverTable, "args", encode(serverArgs))
	}
	if old.Variables == nil {
		config.Set(serverTable, "env_vars", encode(serverVariables))
	}
	// By itself, the client would not ask about configure, since that tool's hints call it harmless.
	for _, tool := range append(host.MemoryTools(), "configure") {
		mode := "prompt"
		if host.NeedsNoPermission(tool) {
			mode = "approve"
		}
		if _, chosen := old.Tools[tool]; !chosen && old.Approval == "" {
			config.Set(serverTable, "tools."+tool+".approval_mode", encode(mode))
		}
	}
	if err := config.Check(); err != nil {
		return fmt.Errorf("%s cannot take a table [%s]; give each of its MCP servers a table of its own, not an inline one: %w",
			codex.ConfigFile(codex.Home()), serverTable, err)
	}
	return nil
}

// encode returns a value in TOML, which spells texts and lists as JSON does.
func encode[T string | []string](value T) string {
	data, _ := json.Marshal(value) // Texts always encode.
	return string(data)
}

// removeServer takes the server out of config.toml, and adds that to the report.
func removeServer(report *setup.Report) error {
	file := codex.ConfigFile(codex.Home())
	if !mentionsDaybook(file) {
		return nil
	}
	config, err := configfile.Open(file)
	if err != nil {
		return err
	}
	before, unreadable := readSettings(config)
	if !before.Servers[codex.Server].foreign() {
		config.Delete(strings.Split(serverTable, ".")...)
	}
	removed, err := config.Save()
	if err != nil {
		return err
	}
	if removed {
		report.Done = append(report.Done, "Removed daybook's MCP server from "+file+".")
	}
	report.Advice = before.adviseOnPlugin("Its hooks still run.")
	return unreadable
}

// obstacles returns the user's settings that are in daybook's way. Installing leaves them as they are.
func (s settings) obstacles() (advice []setup.Advice) {
	if off(s.Features.Hooks) {
		advice = append(advice, setup.Advice{
			Text:     "Codex CLI's hooks are switched off, so nothing is recalled or captured there. To switch them on, run:",
			Commands: []string{"codex features enable hooks"},
		})
	}
	if off(s.Servers[codex.Server].Enabled) {
		advice = append(advice, setup.Advice{Text: "Codex CLI's config.toml has enabled = false in [" + serverTable + "], so its agent has no memory tools."})
	}
	return append(advice, s.adviseOnPlugin("Its hooks stay silent, but it offers each tool a second time.")...)
}

// adviseOnPlugin says how to remove the Claude Code plugin, if the user has added it to Codex CLI, and why.
func (s settings) adviseOnPlugin(why string) (advice []setup.Advice) {
	for _, id := range slices.Sorted(maps.Keys(s.Plugins)) {
		if strings.HasPrefix(id, "daybook@") && !off(s.Plugins[id].Enabled) {
			advice = append(advice, setup.Advice{
				Text:     "Codex CLI has daybook's plugin for Claude Code. " + why + " To remove it, run:",
				Commands: []string{"codex plugin remove " + plain.ShellWord(id)},
			})
		}
	}
	return advice
}
