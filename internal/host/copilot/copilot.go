package copilot

import (
	"cmp"
	"os"
	"path/filepath"

	"daybook/internal/host"
)

const (
	// Program is the name of the client on the PATH.
	Program = "copilot"
	// Server is the name under which daybook's MCP server is registered.
	Server = "daybook"
	// ToolPrefix is what Copilot CLI puts before the names of that server's tools.
	ToolPrefix = Server + "-"
	// PermissionPrefix takes its place when permission for one of them is asked.
	PermissionPrefix = Server + "/"
	// HomeVariable names the client's folder, if it is not the usual one.
	HomeVariable = "COPILOT_HOME"
)

// Host is Copilot CLI, as a host.Dialect.
type Host struct{}

// Profile returns the fixed facts about Copilot CLI.
func (Host) Profile() host.Profile {
	return host.Profile{
		ID: ID, Program: Program, Name: "Copilot CLI", Agent: "Copilot",
		MaxContext: 100_000, MaxToolContext: 10_000, CountsBytes: true, SilentCompaction: true,
		ToolPrefix: ToolPrefix, MCPClient: "copilot-cli",
	}
}

// Home returns the folder of the client's settings and transcripts.
func Home() string { return HomeOf(host.Login{HomeVariable + "=" + os.Getenv(HomeVariable)}) }

// HomeOf returns that folder for a session's login.
func HomeOf(login host.Login) string {
	home, _ := os.UserHomeDir()
	return cmp.Or(login.Get(HomeVariable), filepath.Join(home, ".copilot"))
}

// HooksFile returns the path of daybook's hooks. The user's own are in other files beside it.
func HooksFile() string { return filepath.Join(Home(), "hooks", "daybook.json") }

// SessionsDir returns the folder that has a folder for each session.
func SessionsDir() string { return filepath.Join(Home(), "session-state") }

// TranscriptName is the name of the transcript in a session's folder.
const TranscriptName = "events.jsonl"

// sessionFile returns the path of a file in a session's folder, or "" if the id is no name of a folder.
func sessionFile(session, name string) string {
	if !filepath.IsLocal(session) || filepath.Base(session) != session {
		return ""
	}
	return filepath.Join(SessionsDir(), session, name)
}
