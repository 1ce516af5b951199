package copilot

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// Copilot CLI can install the Claude Code plugin, and then runs its hooks and its MCP server.

// Sent reports whether Copilot CLI has called a hook of that plugin. A Claude Code that one of its hooks starts has
// the variable too, but puts no time into a payload.
func (Host) Sent(payload []byte) bool {
	return os.Getenv("COPILOT_HOOK_DIR") != "" && bytes.Contains(payload, []byte(`"timestamp":`))
}

// hasOwnHooks reports whether daybook is installed for Copilot CLI itself, so that the plugin's hooks would double it.
func hasOwnHooks() bool {
	_, err := os.Stat(HooksFile())
	return err == nil
}

// LaunchDir returns the directory of a session whose plugin has started this process, or "". A plugin's MCP server
// starts in the plugin's folder, and no variable names the project.
func (Host) LaunchDir(session string) string {
	if os.Getenv("COPILOT_PLUGIN_ROOT") == "" {
		return ""
	}
	workspace, _ := os.ReadFile(sessionFile(session, "workspace.yaml"))
	for line := range strings.Lines(string(workspace)) {
		if value, found := strings.CutPrefix(line, "cwd:"); found {
			return unquote(strings.TrimSpace(value))
		}
	}
	return ""
}

// unquote reads a text of YAML that stands on one line. The hook links this package, and so no parser.
func unquote(value string) string {
	if inner, quoted := strings.CutPrefix(value, "'"); quoted {
		return strings.ReplaceAll(strings.TrimSuffix(inner, "'"), "''", "'")
	}
	if text, err := strconv.Unquote(value); err == nil {
		return text
	}
	return value
}
