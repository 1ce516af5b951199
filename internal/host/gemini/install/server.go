package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/setup"
)

// servers is the key of the MCP servers in the settings.
const servers = "mcpServers"

// addServer registers the MCP server, and keeps what else the user has set for it.
func addServer(settings *setup.Settings, b setup.Build) error {
	if settings.Get(servers, gemini.Server) != nil && !setup.IsCLI(serverCommand(settings)) {
		return fmt.Errorf("%s is left as it is, since its MCP server %q runs another program; rename that one and try again",
			gemini.SettingsFile(), gemini.Server)
	}
	command, _ := json.Marshal(b.CLI()) // Texts always encode.
	if err := settings.Set(command, servers, gemini.Server, "command"); err != nil {
		return err
	}
	return settings.Set(json.RawMessage(`["mcp", "--host", "`+gemini.Program+`"]`), servers, gemini.Server, "args")
}

func serverCommand(settings *setup.Settings) string {
	return valueOf[string](settings, servers, gemini.Server, "command")
}

// valueOf returns a setting, or the zero value if it is missing or of another type.
func valueOf[T any](settings *setup.Settings, path ...string) (value T) {
	_ = json.Unmarshal(settings.Get(path...), &value)
	return value
}

func policyFile() string { return filepath.Join(gemini.Home(), "policies", "daybook.toml") }

// policy approves the memory tools by name. To trust the whole server would approve the tool that changes settings too.
// The names are whole, since the client warns at each start of a short one that looks like a misspelling of its own.
func policy() string {
	return `# Written by "daybook install gemini". A rule of yours with a higher priority overrides it.
[[rule]]
toolName = ["` + gemini.ToolPrefix + strings.Join(host.MemoryTools(), `", "`+gemini.ToolPrefix) + `"]
decision = "allow"
priority = 0
`
}
