package gemini

import (
	"os"
	"path/filepath"

	"daybook/internal/host"
)

const (
	// Program is the name of the client on the PATH.
	Program = "gemini"
	// Server is the name under which daybook's MCP server is registered.
	Server = "daybook"
	// ToolPrefix is what Gemini CLI puts before the names of that server's tools.
	ToolPrefix = "mcp_" + Server + "_"
	// HomeVariable names the folder that the client takes for the user's home, if it is not the usual one.
	HomeVariable = "GEMINI_CLI_HOME"
	// Folder is the name of the client's folder, in the user's home and in a project.
	Folder = ".gemini"
)

// Host is Gemini CLI, as a host.Dialect.
type Host struct{}

// Profile returns the fixed facts about Gemini CLI.
func (Host) Profile() host.Profile {
	return host.Profile{
		ID: ID, Program: Program, Name: "Gemini CLI", Agent: "Gemini",
		// The client takes more, but decodes each piece of 64 KiB by itself, which breaks a character that spans two.
		MaxContext: 50_000, CountsBytes: true, SilentCompaction: true,
		ToolPrefix: ToolPrefix, MCPClient: "gemini-cli-mcp-client",
	}
}

// Home returns the folder of the user's settings and transcripts.
func Home() string { return HomeOf(host.Login{HomeVariable + "=" + os.Getenv(HomeVariable)}) }

// HomeOf returns that folder for a session's login.
func HomeOf(login host.Login) string {
	home := login.Get(HomeVariable)
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	return filepath.Join(home, Folder)
}

// SettingsFile returns the path of the user's settings.
func SettingsFile() string { return filepath.Join(Home(), "settings.json") }

// ProjectSettingsFile returns the path of the settings for the sessions that start in a folder.
func ProjectSettingsFile(dir string) string { return filepath.Join(dir, Folder, "settings.json") }
