package codex

import (
	"os"
	"path/filepath"

	"daybook/internal/host"
)

const (
	// Program is the name of the client on the PATH.
	Program = "codex"
	// Server is the name under which daybook's MCP server is registered.
	Server = "daybook"
	// ToolPrefix is what Codex CLI puts before the names of that server's tools.
	ToolPrefix = "mcp__" + Server + "__"
	// HomeVariable names the client's folder, if it is not the usual one.
	HomeVariable = "CODEX_HOME"
)

// Host is Codex CLI, as a host.Dialect.
type Host struct{}

// Profile returns the fixed facts about Codex CLI.
func (Host) Profile() host.Profile {
	return host.Profile{
		ID: ID, Program: Program, Name: "Codex CLI", Agent: "Codex",
		MaxContext: 10_000, CountsBytes: true,
		ToolPrefix: ToolPrefix, MCPClient: "codex-mcp-client", CallKey: "callId", SessionKey: "sessionId",
		SandboxAdvice: "Codex CLI's sandbox allows them with sandbox_workspace_write.network_access = true in its config.toml.",
	}
}

// Home returns the folder of the client's settings and transcripts.
func Home() string { return HomeOf(host.Login{HomeVariable + "=" + os.Getenv(HomeVariable)}) }

// HomeOf returns that folder for a session's login.
func HomeOf(login host.Login) string {
	if dir := login.Get(HomeVariable); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".codex")
}

// ConfigFile returns the path of the settings in one of the client's folders.
func ConfigFile(home string) string { return filepath.Join(home, "config.toml") }

// HooksFile returns the path of the user's hooks.
func HooksFile() string { return filepath.Join(Home(), "hooks.json") }
