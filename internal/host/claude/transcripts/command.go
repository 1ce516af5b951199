package transcripts

import (
	"regexp"
	"slices"
	"strings"
)

// command matches a slash command as the client records it, with its name and its arguments.
var command = regexp.MustCompile(`(?s)^\s*(?:<command-message>[^<]*</command-message>\s*)?<command-name>/?([^<]*)</command-name>` +
	`\s*(?:<command-message>[^<]*</command-message>\s*)?<command-args>(.*)</command-args>`)

// settingCommands take a value for the client, which is no part of the conversation.
var settingCommands = []string{
	"add-dir", "agents", "color", "config", "copy", "effort", "export", "fast", "login", "mcp", "model", "output-style",
	"permissions", "plugin", "rename", "resume", "sandbox", "theme",
}

// commandArguments returns what the person typed after a slash command, or "". Those of daybook's own commands
// are left out: a search states nothing, and a save is already made.
func commandArguments(text string) string {
	match := command.FindStringSubmatch(text)
	if match == nil || slices.Contains(settingCommands, match[1]) || strings.HasPrefix(match[1], "daybook:") {
		return ""
	}
	return strings.TrimSpace(match[2])
}
